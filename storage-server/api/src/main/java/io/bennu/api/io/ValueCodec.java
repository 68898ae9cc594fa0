package io.bennu.api.io;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One {@link Values canonical value} as a tag byte and its contents.
 *
 * <pre>
 * 0 NULL   1 false   2 true
 * 3 integer (8)      4 floating (8)     5 decimal: scale (8), two's complement bytes
 * 6 text             7 binary           8 instant: seconds (8), nanoseconds
 * 9 UUID (16)        10 array: count, values
 * </pre>
 */
public final class ValueCodec {
  private static final int NULL = 0;
  private static final int FALSE = 1;
  private static final int TRUE = 2;
  private static final int INTEGER = 3;
  private static final int FLOATING = 4;
  private static final int DECIMAL = 5;
  private static final int TEXT = 6;
  private static final int BINARY = 7;
  private static final int INSTANT = 8;
  private static final int UNIQUE_ID = 9;
  private static final int ARRAY = 10;

  private ValueCodec() {}

  public static void write(@Nullable Object value, ByteWriter out) {
    if (value == null) {
      out.putByte(NULL);
    } else if (value instanceof Long integer) {
      out.putByte(INTEGER);
      out.putLong(integer);
    } else if (value instanceof String text) {
      out.putByte(TEXT);
      // Assigning refuses half of a surrogate pair, which UTF-8 would turn into a question mark.
      out.putString((String) Values.assign(DataType.VARCHAR, text));
    } else if (value instanceof Instant instant) {
      out.putByte(INSTANT);
      out.putLong(instant.getEpochSecond());
      out.putCount(instant.getNano());
    } else if (value instanceof Double floating) {
      out.putByte(FLOATING);
      out.putLong(Double.doubleToLongBits(floating));
    } else if (value instanceof BigDecimal decimal) {
      out.putByte(DECIMAL);
      out.putLong(decimal.scale());
      out.putBytes(decimal.unscaledValue().toByteArray());
    } else if (value instanceof byte[] binary) {
      out.putByte(BINARY);
      out.putBytes(binary);
    } else if (value instanceof Boolean truth) {
      out.putByte(truth ? TRUE : FALSE);
    } else if (value instanceof UUID id) {
      out.putByte(UNIQUE_ID);
      out.putLong(id.getMostSignificantBits());
      out.putLong(id.getLeastSignificantBits());
    } else if (value instanceof List<?> array) {
      out.putByte(ARRAY);
      out.putCount(array.size());
      array.forEach(element -> write(element, out));
    } else {
      throw new IllegalArgumentException(value.getClass() + " is not a canonical value's class");
    }
  }

  public static @Nullable Object read(ByteReader in) {
    int tag = in.getByte();
    if (tag != ARRAY) {
      return scalar(tag, in);
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (int left = in.getCount(); left > 0; left--) {
      elements.add(scalar(in.getByte(), in));
    }
    return Collections.unmodifiableList(elements);
  }

  private static @Nullable Object scalar(int tag, ByteReader in) {
    return switch (tag) {
      case NULL -> null;
      case FALSE -> false;
      case TRUE -> true;
      case INTEGER -> in.getLong();
      case FLOATING -> Double.longBitsToDouble(in.getLong());
      case DECIMAL -> decimal(in.getLong(), in.getBytes());
      case TEXT -> in.getString();
      case BINARY -> in.getBytes();
      case INSTANT -> instant(in.getLong(), in.getCount());
      case UNIQUE_ID -> new UUID(in.getLong(), in.getLong());
      default -> throw SqlError.DAMAGED_DATA.with("A record holds a value of no known kind.");
    };
  }

  private static BigDecimal decimal(long scale, byte[] unscaled) {
    if (scale != (int) scale || unscaled.length == 0) {
      throw SqlError.DAMAGED_DATA.with("A record holds a decimal that is not valid.");
    }
    return new BigDecimal(new BigInteger(unscaled), (int) scale);
  }

  private static Instant instant(long seconds, int nanos) {
    if (seconds < Instant.MIN.getEpochSecond()
        || seconds > Instant.MAX.getEpochSecond()
        || nanos > Instant.MAX.getNano()) {
      throw SqlError.DAMAGED_DATA.with("A record holds a time that is not valid.");
    }
    return Instant.ofEpochSecond(seconds, nanos);
  }
}
