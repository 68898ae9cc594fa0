package io.bennu.cli.copy;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Puts the values of either driver into one form, which Bennu takes and a checksum can read. */
final class JdbcValues {
  private JdbcValues() {}

  /**
   * What is empty is NULL, a date is read in GMT, and an array becomes a list, whose CHARs lose
   * their padding.
   */
  @SuppressWarnings("JavaUtilDate") // The dates of JDBC refuse toInstant.
  static @Nullable Object plain(@Nullable Object value) throws SQLException {
    if ("".equals(value) || (value instanceof byte[] bytes && bytes.length == 0)) {
      return null;
    } else if (value instanceof Timestamp time) {
      return LocalDateTime.ofEpochSecond(
          Math.floorDiv(time.getTime(), 1000), time.getNanos(), ZoneOffset.UTC);
    } else if (value instanceof Date date) {
      return LocalDateTime.ofInstant(Instant.ofEpochMilli(date.getTime()), ZoneOffset.UTC);
    } else if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros();
    } else if (value instanceof java.sql.Array array) {
      Object elements = array.getArray();
      List<@Nullable Object> list = new ArrayList<>();
      for (int index = 0; index < Array.getLength(elements); index++) {
        Object element = Array.get(elements, index);
        list.add(plain(
            array.getBaseType() == Types.CHAR && element instanceof String padded
                ? StringUtils.stripEnd(padded, " ")
                : element));
      }
      return list;
    }
    return value;
  }

  /**
   * The value of a descending DECIMAL key, from its bytes in ascending form. Phoenix stores a
   * negative literal there without inverting it, and then reads it as another number.
   */
  static BigDecimal descendingDecimal(byte[] ascending) {
    byte[] bytes = ascending.clone();
    boolean garbled = bytes.length > 1 && bytes[0] < 0 && bytes[1] < 0;
    for (int at = 0; garbled && at < bytes.length; at++) {
      bytes[at] = (byte) ~bytes[at];
    }
    return (BigDecimal) PhoenixBytes.decode(DataType.DECIMAL, bytes);
  }

  /** Writes bytes that differ for any two {@link #plain} values of one column. */
  static void write(@Nullable Object value, ByteWriter out) {
    out.putBoolean(value != null);
    if (value instanceof byte[] bytes) {
      out.putBytes(bytes);
    } else if (value instanceof List<?> elements) {
      out.putCount(elements.size());
      elements.forEach(element -> write(element, out));
    } else if (value instanceof LocalDateTime time) {
      out.putLong(time.toEpochSecond(ZoneOffset.UTC));
      out.putCount(time.get(ChronoField.NANO_OF_SECOND));
    } else if (value instanceof Double || value instanceof Float) {
      // Bennu has one zero, and the sum makes -0 that.
      out.putLong(Double.doubleToLongBits(((Number) value).doubleValue() + 0.0));
    } else if (value instanceof Number number && !(value instanceof BigDecimal)) {
      out.putLong(number.longValue());
    } else if (value != null) {
      out.putString(value.toString());
    }
  }
}
