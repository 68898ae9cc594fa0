package io.bennu.api.type;

import io.bennu.api.io.ByteWriter;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * Decimals of any size as bytes that sort as the numbers do.
 *
 * <pre>
 * zero       02
 * positive   03, exponent + 0x8000 (2, big-endian), digit pairs + 1
 * negative   01, the same for the absolute value but inverted, FF
 * </pre>
 *
 * The value is 0.d1d2d3... times 10^exponent, where d1 is not zero and trailing zeros are dropped.
 */
final class DecimalBytes {
  private static final byte NEGATIVE = 1;
  private static final byte ZERO = 2;
  private static final byte POSITIVE = 3;
  private static final int HEADER = 3;
  private static final int BIAS = 0x8000;
  private static final int LONG_DIGITS = 18;

  private DecimalBytes() {}

  static byte[] encode(BigDecimal value) {
    if (value.signum() == 0) {
      return new byte[] {ZERO};
    }
    if (value.precision() <= LONG_DIGITS) {
      ByteWriter out = new ByteWriter(HEADER + LONG_DIGITS);
      put(value.scaleByPowerOfTen(value.scale()).longValue(), value.scale(), out);
      return out.toArray();
    }
    boolean negative = value.signum() < 0;
    int invert = negative ? 0xFF : 0;
    BigDecimal stripped = value.abs().stripTrailingZeros();
    String digits = stripped.unscaledValue().toString();
    int exponent = digits.length() - stripped.scale() + BIAS;
    int pairs = (digits.length() + 1) / 2;
    byte[] bytes = new byte[HEADER + pairs + (negative ? 1 : 0)];
    Arrays.fill(bytes, (byte) 0xFF);
    bytes[0] = negative ? NEGATIVE : POSITIVE;
    bytes[1] = (byte) (exponent >> 8 ^ invert);
    bytes[2] = (byte) (exponent ^ invert);
    for (int i = 0; i < pairs; i++) {
      int high = digits.charAt(2 * i) - '0';
      int low = 2 * i + 1 < digits.length() ? digits.charAt(2 * i + 1) - '0' : 0;
      bytes[HEADER + i] = (byte) ((high * 10 + low + 1) ^ invert);
    }
    return bytes;
  }

  /** Appends {@code unscaled} / 10^scale, where the former has at most 18 digits. */
  static void put(long unscaled, int scale, ByteWriter out) {
    if (unscaled == 0) {
      out.putByte(ZERO);
      return;
    }
    int invert = unscaled < 0 ? 0xFF : 0;
    long rest = Math.abs(unscaled);
    int digits = 1;
    while (rest >= DataType.powerOfTen(digits)) {
      digits++;
    }
    int exponent = digits - scale + BIAS;
    int pairs = (digits + 1) / 2;
    for (rest *= digits % 2 == 0 ? 1 : 10; rest % 100 == 0; rest /= 100) {
      pairs--;
    }
    int at = out.reserve(HEADER + pairs);
    byte[] bytes = out.array();
    bytes[at] = unscaled < 0 ? NEGATIVE : POSITIVE;
    bytes[at + 1] = (byte) (exponent >> 8 ^ invert);
    bytes[at + 2] = (byte) (exponent ^ invert);
    for (int i = pairs - 1; i >= 0; i--, rest /= 100) {
      bytes[at + HEADER + i] = (byte) ((rest % 100 + 1) ^ invert);
    }
    if (unscaled < 0) {
      out.putByte(0xFF);
    }
  }

  /** Returns the value without trailing zeros. */
  static BigDecimal decode(byte[] data, int from, int to) {
    if (data[from] == ZERO) {
      return BigDecimal.ZERO;
    }
    boolean negative = data[from] == NEGATIVE;
    int invert = negative ? 0xFF : 0;
    int exponent =
        (((data[from + 1] ^ invert) & 0xFF) << 8 | ((data[from + 2] ^ invert) & 0xFF)) - BIAS;
    int pairs = to - from - HEADER - (negative ? 1 : 0);
    if (2 * pairs <= LONG_DIGITS) {
      long unscaled = 0;
      for (int i = 0; i < pairs; i++) {
        unscaled = unscaled * 100 + ((data[from + HEADER + i] ^ invert) & 0xFF) - 1;
      }
      int scale = 2 * pairs - exponent;
      unscaled = negative ? -unscaled : unscaled;
      return unscaled % 10 == 0
          ? BigDecimal.valueOf(unscaled / 10, scale - 1)
          : BigDecimal.valueOf(unscaled, scale);
    }
    char[] digits = new char[2 * pairs];
    for (int i = 0; i < digits.length; i += 2) {
      int pair = ((data[from + HEADER + i / 2] ^ invert) & 0xFF) - 1;
      digits[i] = (char) ('0' + pair / 10);
      digits[i + 1] = (char) ('0' + pair % 10);
    }
    int length = digits[digits.length - 1] == '0' ? digits.length - 1 : digits.length;
    BigDecimal value = new BigDecimal(digits, 0, length).scaleByPowerOfTen(exponent - length);
    return negative ? value.negate() : value;
  }
}
