package io.bennu.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The bytes that Phoenix stores for a value, which its MD5 and its casts to binary show. */
final class PhoenixBytes {
  private static final int POSITIVE_EXPONENT = 0xC0;
  private static final int ZERO = 0x80;
  private static final int NEGATIVE_DIGIT = 101;
  private static final int NEGATIVE_END = 102;
  private static final int MOST_PAIRS = 20;

  private PhoenixBytes() {}

  static byte[] of(DataType type, Object value) {
    TypeKind kind = type.kind().signed();
    boolean signed = kind == type.kind();
    return switch (type.category()) {
      case BOOLEAN -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
      case INTEGER -> whole((Long) value, Long.bitCount(type.maxLong()) / Byte.SIZE + 1, signed);
      case FLOATING -> floating((Double) value, kind == TypeKind.FLOAT, signed);
      case DECIMAL -> decimal((BigDecimal) value);
      case TEXT -> Values.withPadding(type, (String) value).getBytes(UTF_8);
      case TEMPORAL -> {
        byte[] stored = StoredForm.toBytes(DataType.TIMESTAMP, value);
        stored[0] ^= (byte) (signed ? 0 : Byte.MIN_VALUE);
        yield type.storedAsLong() ? Arrays.copyOf(stored, Long.BYTES) : stored;
      }
      case BINARY, UUID -> StoredForm.toBytes(type, value);
      case ARRAY ->
        throw SqlError.TYPE_MISMATCH.with("An array has no bytes. Use ARRAY_TO_STRING first.");
    };
  }

  private static byte[] whole(long value, int width, boolean signed) {
    byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    all[Long.BYTES - width] ^= (byte) (signed ? Byte.MIN_VALUE : 0);
    return Arrays.copyOfRange(all, Long.BYTES - width, Long.BYTES);
  }

  private static byte[] floating(double value, boolean single, boolean signed) {
    long bits = single ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
    long ordered = (bits < 0 ? bits ^ (single ? Integer.MAX_VALUE : Long.MAX_VALUE) : bits) + 1;
    return whole(signed ? ordered : bits, single ? Float.BYTES : Double.BYTES, signed);
  }

  /** An exponent, then digits in base 100. Those of a negative number are turned over. */
  private static byte[] decimal(BigDecimal value) {
    if (value.signum() == 0) {
      return new byte[] {(byte) ZERO};
    }
    boolean negative = value.signum() < 0;
    int exponent = Math.floorDiv(value.precision() - value.scale() + 1, 2);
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
}
