package io.bennu.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.io.Bytes;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * Converts between boxed and stored values. Equal values of one type have equal stored forms, and
 * signed order of longs, or unsigned order of bytes, is SQL order.
 *
 * <pre>
 * long   BOOLEAN              0 or 1
 *        integers             the value
 *        FLOAT, DOUBLE        the double's bits, all but the sign inverted if it is negative
 *        DECIMAL(1..18, s)    the value times 10^s
 *        DATE, TIME           epoch milliseconds
 * bytes  CHAR, VARCHAR        UTF-8; a CHAR without trailing spaces
 *        binary               the bytes; a BINARY(n) padded with zeros
 *        TIMESTAMP            epoch milliseconds (8, big-endian, sign flipped), nanoseconds (4)
 *        other DECIMAL        see {@link DecimalBytes}
 *        UUID                 its 16 bytes, in the order of its text
 *        ARRAY                see {@link ArrayBytes}
 * </pre>
 */
public final class StoredForm {
  public static final int TIMESTAMP_BYTES = 12;

  private static final int NANOS_PER_MILLI = 1_000_000;

  private StoredForm() {}

  /** -0.0 is stored as 0.0, and NaN as one value above infinity. */
  public static long fromDouble(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }

  public static double toDouble(long stored) {
    return Double.longBitsToDouble(stored ^ (stored >> 63 >>> 1));
  }

  /** The value must be the result of {@link Values#assign} or {@link Values#cast} to this type. */
  public static long toLong(DataType type, Object value) {
    return switch (type.category()) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case INTEGER -> (Long) value;
      case FLOATING -> fromDouble((Double) value);
      case DECIMAL -> ((BigDecimal) value).scaleByPowerOfTen(type.scale()).longValueExact();
      case TEMPORAL -> ((Instant) value).toEpochMilli();
      default -> throw new IllegalArgumentException(type + " is stored as bytes");
    };
  }

  /** The value must be the result of {@link Values#assign} or {@link Values#cast} to this type. */
  @SuppressWarnings("JavaInstantGetSecondsGetNano") // The seconds are in toEpochMilli.
  public static byte[] toBytes(DataType type, Object value) {
    return switch (type.category()) {
      case TEXT -> ((String) value).getBytes(UTF_8);
      case BINARY -> (byte[]) value;
      case UUID ->
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(((UUID) value).getMostSignificantBits())
            .putLong(((UUID) value).getLeastSignificantBits())
            .array();
      case ARRAY -> ArrayBytes.encode(type.elementType(), (List<?>) value);
      case DECIMAL -> DecimalBytes.encode((BigDecimal) value);
      case TEMPORAL -> {
        Instant instant = (Instant) value;
        byte[] bytes = new byte[TIMESTAMP_BYTES];
        setTimestamp(bytes, 0, instant.toEpochMilli(), instant.getNano() % NANOS_PER_MILLI);
        yield bytes;
      }
      default -> throw new IllegalArgumentException(type + " is stored as a long");
    };
  }

  public static Object box(DataType type, long stored) {
    return switch (type.category()) {
      case BOOLEAN -> Boolean.valueOf(stored != 0);
      case INTEGER -> Long.valueOf(stored);
      case FLOATING -> Double.valueOf(toDouble(stored));
      case DECIMAL -> BigDecimal.valueOf(stored, type.scale());
      case TEMPORAL -> Instant.ofEpochMilli(stored);
      default -> throw new IllegalArgumentException(type + " is stored as bytes");
    };
  }

  public static Object box(DataType type, byte[] data, int from, int to) {
    return switch (type.category()) {
      case TEXT -> new String(data, from, to - from, UTF_8);
      case BINARY -> Arrays.copyOfRange(data, from, to);
      case UUID -> {
        ByteBuffer halves = ByteBuffer.wrap(data, from, to - from);
        yield new UUID(halves.getLong(), halves.getLong());
      }
      case ARRAY -> ArrayBytes.decode(type.elementType(), data, from, to);
      case DECIMAL -> {
        BigDecimal value = DecimalBytes.decode(data, from, to);
        yield value.setScale(Math.max(type.scale(), value.scale()));
      }
      case TEMPORAL ->
        Instant.ofEpochMilli(timestampMillis(data, from)).plusNanos(timestampNanos(data, from));
      default -> throw new IllegalArgumentException(type + " is stored as a long");
    };
  }

  /** Whether {@link #toBytes} could have given these bytes, apart from the type's length. */
  public static boolean isValid(DataType type, byte[] data, int from, int to) {
    return switch (type.category()) {
      case UUID -> to - from == 2 * Long.BYTES;
      case ARRAY -> ArrayBytes.isValid(type.elementType(), data, from, to);
      case DECIMAL -> DecimalBytes.isValid(type, data, from, to);
      case TEMPORAL ->
        to - from == TIMESTAMP_BYTES
            && timestampMillis(data, from) >= type.kind().min()
            && Integer.compareUnsigned(timestampNanos(data, from), NANOS_PER_MILLI) < 0;
      case TEXT ->
        isUtf8(data, from, to)
            && (type.kind() != TypeKind.JSON
                || JsonText.isValid(new String(data, from, to - from, UTF_8)));
      case BINARY -> true;
      case BOOLEAN, INTEGER, FLOATING -> false;
    };
  }

  private static boolean isUtf8(byte[] data, int from, int to) {
    if (Bytes.isAscii(data, from, to)) {
      return true;
    }
    // What does not decode becomes U+FFFD, which valid text may also hold.
    String text = new String(data, from, to - from, UTF_8);
    if (text.indexOf('\uFFFD') < 0) {
      return true;
    }
    byte[] again = text.getBytes(UTF_8);
    return Arrays.equals(again, 0, again.length, data, from, to);
  }

  public static void setTimestamp(byte[] data, int at, long epochMillis, int nanosOfMilli) {
    Bytes.setOrderedLong(data, at, epochMillis);
    Bytes.setInt(data, at + Long.BYTES, Integer.reverseBytes(nanosOfMilli));
  }

  public static long timestampMillis(byte[] data, int at) {
    return Bytes.getOrderedLong(data, at);
  }

  /** The nanoseconds within the millisecond. */
  public static int timestampNanos(byte[] data, int at) {
    return Integer.reverseBytes(Bytes.getInt(data, at + Long.BYTES));
  }
}
