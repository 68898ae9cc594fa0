package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.JavaObjects;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts between the objects that JDBC users hold and {@link Values canonical values}. */
final class JavaValues {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private JavaValues() {}

  /** The canonical value of an object, which shares nothing with it that can change. */
  static Object fromJava(Object value, DateConverter dates) {
    try {
      if (value instanceof BennuArray array) {
        return array.elements();
      } else if (value instanceof Array array) {
        return fromJava(array.getArray(), dates);
      } else if (value instanceof Clob clob) {
        return text(clob);
      } else if (value instanceof Blob blob) {
        return bytes(blob);
      }
    } catch (SQLException e) {
      throw SqlError.BAD_ARGUMENT.with("The value cannot be read: " + e.getMessage(), e);
    }
    List<?> elements = JavaObjects.elements(value);
    return elements == null
        ? scalar(value, dates)
        : Values.mapElements(elements, element -> scalar(element, dates));
  }

  @SuppressWarnings("JavaUtilDate") // Applications may bind one.
  private static Object scalar(Object value, DateConverter dates) {
    if (value instanceof java.util.Date date) {
      int nanos = date instanceof Timestamp exact ? nanosOfMilli(exact.getNanos()) : 0;
      return Instant.ofEpochMilli(dates.toZoneless(date.getTime())).plusNanos(nanos);
    } else if (value instanceof OffsetTime time) {
      return scalar(
          time.atDate(LocalDate.EPOCH).atZoneSameInstant(dates.zoneId()).toLocalTime(), dates);
    } else if (value instanceof URL) {
      return value.toString();
    }
    Object canonical = value instanceof byte[] bytes
        ? bytes.clone()
        : JavaObjects.toCanonical(value, dates.zoneId());
    if (canonical == null) {
      throw SqlError.BAD_CAST.with("A " + value.getClass().getName()
          + " cannot be a parameter. Use a string, number, boolean, byte[], date, time or UUID,"
          + " or an array of one of those.");
    }
    return canonical;
  }

  static String text(Clob clob) throws SQLException {
    return Streams.text(clob.getCharacterStream(), clob.length());
  }

  static byte[] bytes(Blob blob) throws SQLException {
    return Streams.bytes(blob.getBinaryStream(), blob.length());
  }

  /** A canonical value that is no array, as its type's {@link #defaultClass}. */
  static Object toJava(DataType type, Object value, DateConverter dates) {
    Class<?> target = defaultClass(type);
    if (!(value instanceof Instant time)) {
      return value instanceof byte[] bytes ? bytes.clone() : JavaObjects.toNumber(target, value);
    }
    long millis = dates.toEpoch(time.toEpochMilli());
    if (target == Timestamp.class) {
      return timestamp(millis, nanosOfMilli(time.get(ChronoField.NANO_OF_SECOND)));
    }
    return target == Date.class ? new Date(millis) : new Time(millis);
  }

  static void refuseTypeMap(@Nullable Map<String, Class<?>> types) throws SQLException {
    if (types != null && !types.isEmpty()) {
      throw Errors.unsupported("type maps");
    }
  }

  /** The class that {@code getObject} returns for a type. */
  static Class<?> defaultClass(DataType type) {
    return switch (type.kind().signed()) {
      case BOOLEAN -> Boolean.class;
      case TINYINT -> Byte.class;
      case SMALLINT -> Short.class;
      case INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case FLOAT -> Float.class;
      case DOUBLE -> Double.class;
      case DECIMAL -> BigDecimal.class;
      case CHAR, VARCHAR, JSON -> String.class;
      case DATE -> Date.class;
      case TIME -> Time.class;
      case TIMESTAMP -> Timestamp.class;
      case UUID -> UUID.class;
      case ARRAY -> Array.class;
      default -> byte[].class;
    };
  }

  static Timestamp timestamp(long epochMillis, int nanosOfMilli) {
    Timestamp timestamp = new Timestamp(epochMillis);
    if (nanosOfMilli != 0) {
      timestamp.setNanos(timestamp.getNanos() + nanosOfMilli);
    }
    return timestamp;
  }

  static int nanosOfMilli(int nanosOfSecond) {
    return nanosOfSecond % NANOS_PER_MILLI;
  }
}
