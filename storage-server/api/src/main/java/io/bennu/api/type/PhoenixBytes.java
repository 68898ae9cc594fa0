package io.bennu.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.Arrays;

/**
 * The bytes that Phoenix stores for a value. They are a raw table's cells, and what MD5 and casts
 * to binary show. For the UNSIGNED_ types and text they are those of HBase's {@code Bytes}. An
 * array is its JSON text, which is not Phoenix's form.
 */
public final class PhoenixBytes {
  /** The {@link #width} of a type whose values differ in length. */
  public static final int VARIABLE = 0;

  private static final int POSITIVE_EXPONENT = 0xC0;
  private static final int MAX_EXPONENT = 63;
  private static final int ZERO = 0x80;
  private static final int NEGATIVE_DIGIT = 101;
  private static final int NEGATIVE_END = 102;
  private static final int MOST_PAIRS = 20;
  private static final int PAIR = 100;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private PhoenixBytes() {}

  /** How many bytes each value takes. A CHAR takes more if it is not ASCII. */
  public static int width(DataType type) {
    return switch (type.category()) {
      case BOOLEAN, INTEGER -> Long.bitCount(type.maxLong()) / Byte.SIZE + 1;
      case FLOATING -> type.kind().signed() == TypeKind.FLOAT ? Float.BYTES : Double.BYTES;
      case TEMPORAL -> type.storedAsLong() ? Long.BYTES : StoredForm.TIMESTAMP_BYTES;
      case UUID -> 2 * Long.BYTES;
      case TEXT, BINARY ->
        type.kind() == TypeKind.CHAR || type.kind() == TypeKind.BINARY
            ? type.precision()
            : VARIABLE;
      case DECIMAL, ARRAY -> VARIABLE;
    };
  }

  /** The bytes of a {@link Values canonical value} of the type. */
  public static byte[] of(DataType type, Object value) {
    boolean signed = isSigned(type);
    return switch (type.category()) {
      case BOOLEAN -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
      case INTEGER -> whole((Long) value, width(type), signed);
      case FLOATING -> floating((Double) value, width(type), signed);
      case DECIMAL -> decimal((BigDecimal) value);
      case TEXT -> Values.withPadding(type, (String) value).getBytes(UTF_8);
      case TEMPORAL -> {
        byte[] stored = StoredForm.toBytes(DataType.TIMESTAMP, value);
        stored[0] ^= (byte) (signed ? 0 : Byte.MIN_VALUE);
        yield Arrays.copyOf(stored, width(type));
      }
      case BINARY, UUID -> StoredForm.toBytes(type, value);
      case ARRAY -> Values.toText(type, value).getBytes(UTF_8);
    };
  }

  /**
   * The canonical value that has these bytes.
   *
   * @throws BennuException of SQLState class 22 if the type has no such value
   */
  public static Object decode(DataType type, byte[] bytes) {
    int width = width(type);
    boolean sized = type.category() != TypeKind.Category.TEXT
        && type.category() != TypeKind.Category.BINARY
        && width != VARIABLE;
    boolean withoutNanos = width == StoredForm.TIMESTAMP_BYTES && bytes.length == Long.BYTES;
    if (sized && bytes.length != width && !withoutNanos) {
      throw invalid(type, bytes, "It takes " + width + " bytes, not " + bytes.length + ".");
    }
    Object value = switch (type.category()) {
      case BOOLEAN -> Boolean.valueOf(bytes[0] != 0);
      case INTEGER -> Long.valueOf(toWhole(type, bytes, width));
      case FLOATING -> Double.valueOf(toFloating(type, bytes));
      case DECIMAL -> toDecimal(type, bytes);
      case TEXT, ARRAY -> toText(type, bytes);
      case TEMPORAL -> toInstant(type, bytes);
      case BINARY, UUID -> bytes;
    };
    return Values.assign(type, value);
  }

  private static boolean isSigned(DataType type) {
    return type.kind().signed() == type.kind();
  }

  private static byte[] whole(long value, int width, boolean signed) {
    byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    all[Long.BYTES - width] ^= (byte) (signed ? Byte.MIN_VALUE : 0);
    return Arrays.copyOfRange(all, Long.BYTES - width, Long.BYTES);
  }

  private static long toWhole(DataType type, byte[] bytes, int width) {
    long value = (byte) (bytes[0] ^ (isSigned(type) ? Byte.MIN_VALUE : 0));
    for (int i = 1; i < width; i++) {
      value = value << Byte.SIZE | Byte.toUnsignedInt(bytes[i]);
    }
    if (value < 0 && !isSigned(type)) {
      throw invalid(type, bytes, "Its first bit is set, which makes it negative.");
    }
    return value;
  }

  private static byte[] floating(double value, int width, boolean signed) {
    boolean single = width == Float.BYTES;
    long bits = single ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
    return whole(signed ? turned(bits, single) + 1 : bits, width, signed);
  }

  private static double toFloating(DataType type, byte[] bytes) {
    boolean single = bytes.length == Float.BYTES;
    long stored = toWhole(type, bytes, bytes.length);
    long bits = isSigned(type) ? turned(stored - 1, single) : stored;
    return single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  private static long turned(long bits, boolean single) {
    return bits < 0 ? bits ^ (single ? Integer.MAX_VALUE : Long.MAX_VALUE) : bits;
  }

  private static Instant toInstant(DataType type, byte[] bytes) {
    int nanos = bytes.length == Long.BYTES ? 0 : ByteBuffer.wrap(bytes).getInt(Long.BYTES);
    if (nanos < 0 || nanos >= NANOS_PER_MILLI) {
      throw invalid(type, bytes, "Its last four bytes must be the nanoseconds of a millisecond.");
    }
    return Instant.ofEpochMilli(toWhole(type, bytes, Long.BYTES)).plusNanos(nanos);
  }

  private static String toText(DataType type, byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw invalid(type, bytes, "It is not UTF-8.");
    }
  }

  /** An exponent, then digits in base 100. Those of a negative number are turned over. */
  private static byte[] decimal(BigDecimal value) {
    if (value.signum() == 0) {
      return new byte[] {(byte) ZERO};
    }
    boolean negative = value.signum() < 0;
    int exponent = Math.floorDiv(value.precision() - value.scale() + 1, 2);
    if (Math.abs(exponent) > MAX_EXPONENT) {
      throw SqlError.OUT_OF_RANGE.with(
          value + " has no bytes: those of a DECIMAL reach from 1E-128 to below 1E+126.");
    }
    ByteWriter out = new ByteWriter(MOST_PAIRS + 1);
    out.putByte(negative ? ~(POSITIVE_EXPONENT + exponent) : POSITIVE_EXPONENT + exponent);
    BigDecimal rest = value.abs().scaleByPowerOfTen(-2 * exponent);
    while (rest.signum() > 0) {
      rest = rest.movePointRight(2);
      int pair = rest.intValue();
      out.putByte(negative ? NEGATIVE_DIGIT - pair : pair + 1);
      rest = rest.subtract(BigDecimal.valueOf(pair));
    }
    if (negative && out.size() <= MOST_PAIRS) {
      out.putByte(NEGATIVE_END);
    }
    return out.toArray();
  }

  private static BigDecimal toDecimal(DataType type, byte[] bytes) {
    if (bytes.length == 1 && bytes[0] == (byte) ZERO) {
      return BigDecimal.ZERO;
    }
    boolean negative = bytes.length > 0 && bytes[0] >= 0;
    int pairs = bytes.length - (negative && bytes[bytes.length - 1] == NEGATIVE_END ? 2 : 1);
    if (pairs < 1 || pairs > MOST_PAIRS) {
      throw invalid(type, bytes, "It takes an exponent and up to 20 bytes of digits.");
    }
    BigInteger digits = BigInteger.ZERO;
    for (int i = 1; i <= pairs; i++) {
      int pair = negative ? NEGATIVE_DIGIT - bytes[i] : bytes[i] - 1;
      if (pair < 0 || pair >= PAIR) {
        throw invalid(type, bytes, "Byte " + i + " is not a pair of digits.");
      }
      digits = digits.multiply(BigInteger.valueOf(PAIR)).add(BigInteger.valueOf(pair));
    }
    int exponent = ((negative ? ~bytes[0] : bytes[0]) & 0xFF) - POSITIVE_EXPONENT;
    BigDecimal value = new BigDecimal(negative ? digits.negate() : digits, 2 * (pairs - exponent))
        .stripTrailingZeros();
    return value.scale() < 0 ? value.setScale(0) : value;
  }

  private static BennuException invalid(DataType type, byte[] bytes, String reason) {
    return SqlError.BAD_CAST.with(
        "%s is not the bytes of a value of type %s. %s Read it as VARBINARY, or as the type that was written."
            .formatted(Values.toSql(bytes), type, reason));
  }
}
