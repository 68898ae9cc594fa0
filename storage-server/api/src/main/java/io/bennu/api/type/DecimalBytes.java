package io.bennu.api.type;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;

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
 * What takes or gives a long throws {@link ArithmeticException} if it has more than 18 digits.
 */
public final class DecimalBytes {
  public static final long NOT_QUICK = Long.MIN_VALUE;

  private static final long ONES = 0x0101010101010101L;
  private static final byte NEGATIVE = 1;
  private static final byte ZERO = 2;
  private static final byte POSITIVE = 3;
  private static final int HEADER = 3;
  private static final int BIAS = 0x8000;
  private static final int LONG_DIGITS = DataType.MAX_LONG_DIGITS;
  private static final int LONG_PAIRS = LONG_DIGITS / 2;
  private static final BigInteger LONG_LIMIT = BigInteger.TEN.pow(LONG_DIGITS);

  private DecimalBytes() {}

  static byte[] encode(BigDecimal value) {
    int digits = value.precision();
    ByteWriter out = new ByteWriter(HEADER + digits / 2 + 2);
    if (digits <= LONG_DIGITS) {
      put(value.scaleByPowerOfTen(value.scale()).longValue(), value.scale(), out);
      return out.toArray();
    }
    BigInteger rest =
        value.unscaledValue().abs().multiply(digits % 2 == 0 ? BigInteger.ONE : BigInteger.TEN);
    int first = out.reserve(HEADER + (digits + 1) / 2) + HEADER;
    for (int end = out.size(); end > first; end -= LONG_PAIRS) {
      BigInteger[] parts = rest.divideAndRemainder(LONG_LIMIT);
      setPairs(parts[1].longValue(), out.array(), Math.max(first, end - LONG_PAIRS), end);
      rest = parts[0];
    }
    finish(first, digits - value.scale(), value.signum() < 0, out);
    return out.toArray();
  }

  /** Appends {@code unscaled} / 10^scale. */
  public static void put(long unscaled, int scale, ByteWriter out) {
    if (unscaled == 0) {
      out.putByte(ZERO);
      return;
    }
    long rest = Math.absExact(unscaled);
    int digits = digits(rest);
    int first = out.reserve(HEADER + (digits + 1) / 2) + HEADER;
    setPairs(digits % 2 == 0 ? rest : rest * 10, out.array(), first, out.size());
    finish(first, digits - scale, unscaled < 0, out);
  }

  /**
   * Appends {@code dividend} / {@code divisor} / 10^scale, rounded half up to 38 digits. The
   * divisor can have 16 digits.
   */
  public static void putQuotient(long dividend, long divisor, int scale, ByteWriter out) {
    long by = Math.absExact(divisor);
    long rest = Math.absExact(dividend);
    int stepPairs = (LONG_DIGITS - digits(by)) / 2;
    if (by == 0 || stepPairs == 0) {
      throw new ArithmeticException("no quotient in longs");
    } else if (rest == 0) {
      out.putByte(ZERO);
      return;
    }
    int exponent = -scale;
    for (; rest < by; rest *= 10) {
      exponent--;
    }
    long whole = rest / by;
    rest -= whole * by;
    int digits = digits(whole);
    if (digits % 2 != 0) {
      whole = whole * 10 + rest * 10 / by;
      rest = rest * 10 % by;
    }
    int first = out.reserve(HEADER + DataType.MAX_DECIMAL_DIGITS / 2) + HEADER;
    byte[] bytes = out.array();
    int end = first + (digits + 1) / 2;
    setPairs(whole, bytes, first, end);
    while (rest != 0 && end < out.size()) {
      int pairs = Math.min(stepPairs, out.size() - end);
      rest *= DataType.powerOfTen(2 * pairs);
      long next = rest / by;
      rest -= next * by;
      setPairs(next, bytes, end, end + pairs);
      end += pairs;
    }
    // No such divisor gives 38 nines, so the carry ends within the digits.
    for (int at = end - 1; 2 * rest >= by && ++bytes[at] > 100; at--) {
      bytes[at] = 1;
    }
    out.truncate(end);
    finish(first, exponent + digits, (dividend ^ divisor) < 0, out);
  }

  private static int digits(long size) {
    if (size >= DataType.powerOfTen(LONG_DIGITS)) {
      throw new ArithmeticException("too many digits");
    }
    // 1233 / 4096 is just below the logarithm of 2.
    int fewest = ((Long.SIZE - Long.numberOfLeadingZeros(size)) * 1233) >>> 12;
    return fewest + (int) ((DataType.powerOfTen(fewest) - 1 - size) >>> 63);
  }

  private static void setPairs(long digits, byte[] bytes, int from, int to) {
    long rest = digits;
    for (int at = to - 1; at >= from; at--) {
      long higher = rest / 100;
      bytes[at] = (byte) (rest - higher * 100 + 1);
      rest = higher;
    }
  }

  /** Makes a value of the pairs that were last written, and the room before them. */
  private static void finish(int first, int exponent, boolean negative, ByteWriter out) {
    byte[] bytes = out.array();
    int end = out.size();
    while (bytes[end - 1] == 1) {
      end--;
    }
    out.truncate(end);
    bytes[first - HEADER] = negative ? NEGATIVE : POSITIVE;
    bytes[first - 2] = (byte) ((exponent + BIAS) >> 8);
    bytes[first - 1] = (byte) exponent;
    if (negative) {
      for (int at = first - 2; at < end; at++) {
        bytes[at] = (byte) ~bytes[at];
      }
      out.putByte(0xFF);
    }
  }

  /** Whether the bytes are the one form of a number that the type holds. */
  static boolean isValid(DataType type, byte[] data, int from, int to) {
    if (from == to || data[from] == ZERO) {
      return to - from == 1;
    }
    int pairs = pairCount(data, from, to);
    boolean valid = pairs > 0
        && pairs <= DataType.MAX_DECIMAL_DIGITS / 2
        && (data[from] == POSITIVE || (data[from] == NEGATIVE && data[to - 1] == -1))
        && pair(data, from, 0) >= 10
        && pair(data, from, pairs - 1) != 0;
    for (int index = 0; valid && index < pairs; index++) {
      valid = Integer.compareUnsigned(pair(data, from, index), 100) < 0;
    }
    return valid
        && (type.precision() == 0
            || (exponent(data, from) <= type.precision() - type.scale()
                && scale(data, from, to) <= type.scale()));
  }

  /** Returns the value without trailing zeros. */
  static BigDecimal decode(byte[] data, int from, int to) {
    int scale = scale(data, from, to);
    int pairs = pairCount(data, from, to);
    if (pairs <= LONG_PAIRS) {
      return BigDecimal.valueOf(scaled(data, from, to, scale), scale);
    }
    BigInteger unscaled = BigInteger.ZERO;
    int digits = scale + exponent(data, from);
    for (int done = 0; done < digits; done += LONG_DIGITS) {
      int count = Math.min(LONG_DIGITS, digits - done);
      long next = pairs(data, from, done / 2, (count + 1) / 2);
      unscaled = unscaled
          .multiply(BigInteger.valueOf(DataType.powerOfTen(count)))
          .add(BigInteger.valueOf(count % 2 == 0 ? next : next / 10));
    }
    return new BigDecimal(data[from] == NEGATIVE ? unscaled.negate() : unscaled, scale);
  }

  /** The fewest digits after the point that hold the value. It is negative for 10. */
  public static int scale(byte[] data, int from, int to) {
    int pairs = pairCount(data, from, to);
    return pairs == 0
        ? 0
        : 2 * pairs - exponent(data, from) - (pair(data, from, pairs - 1) % 10 == 0 ? 1 : 0);
  }

  /**
   * The value times 10^scale. If that cuts digits off, the result is made odd, so that it rounds to
   * two digits fewer as the value does.
   */
  public static long scaled(byte[] data, int from, int to, int scale) {
    int pairs = pairCount(data, from, to);
    if (pairs == 0) {
      return 0;
    }
    int digits = exponent(data, from) + scale;
    if (digits > LONG_DIGITS) {
      throw new ArithmeticException("too many digits");
    }
    int used = Math.min(pairs, Math.max(0, digits + 1) / 2);
    long size = pairs(data, from, 0, used);
    boolean cut = used < pairs;
    if (digits >= 2 * used) {
      size *= DataType.powerOfTen(digits - 2 * used);
    } else {
      cut |= size % 10 != 0;
      size /= 10;
    }
    size |= cut ? 1 : 0;
    return data[from] == NEGATIVE ? -size : size;
  }

  /**
   * The value times 10^scale if that is whole and quick to find, as it is for most of up to 16
   * digits. Otherwise {@link #NOT_QUICK}. No branch depends on the length or the sign.
   */
  public static long quicklyScaled(byte[] data, int from, int to, int scale) {
    int negative = (data[from] - ZERO) >> 31;
    int end = to + negative;
    int pairs = end - from - HEADER;
    if (pairs <= 0 || pairs > Long.BYTES || end < Long.BYTES) {
      return NOT_QUICK;
    }
    // The last pair may end in a zero, so it first works with one digit more.
    int digits = exponent(data, from) + scale + 1;
    if (digits < 2 * pairs || digits > LONG_DIGITS) {
      return NOT_QUICK;
    }
    long used = -1L << (-Byte.SIZE * pairs);
    long twos = ((Bytes.getLong(data, end - Long.BYTES) ^ negative) & used) - (ONES & used);
    long fours = (twos & 0x00FF00FF00FF00FFL) * 100 + (twos >>> 8 & 0x00FF00FF00FF00FFL);
    long eights = (fours & 0x0000FFFF0000FFFFL) * 10_000 + (fours >>> 16 & 0x0000FFFF0000FFFFL);
    long tenfold = ((eights & 0xFFFFFFFFL) * 100_000_000 + (eights >>> 32))
        * DataType.powerOfTen(digits - 2 * pairs);
    long size = tenfold / 10;
    return size * 10 == tenfold ? (size ^ negative) - negative : NOT_QUICK;
  }

  static int signum(byte[] data, int from) {
    return data[from] - ZERO;
  }

  static int pairCount(byte[] data, int from, int to) {
    return data[from] == ZERO ? 0 : to - from - HEADER - (data[from] == NEGATIVE ? 1 : 0);
  }

  /** Of a value that is not zero. */
  static int exponent(byte[] data, int from) {
    return (unsigned(data, from, 1) << 8 | unsigned(data, from, 2)) - BIAS;
  }

  static int pair(byte[] data, int from, int index) {
    return unsigned(data, from, HEADER + index) - 1;
  }

  private static long pairs(byte[] data, int from, int first, int count) {
    long digits = 0;
    for (int index = first; index < first + count; index++) {
      digits = digits * 100 + pair(data, from, index);
    }
    return digits;
  }

  /** A byte of the value, as it would be if that were positive. */
  private static int unsigned(byte[] data, int from, int index) {
    return (data[from + index] ^ ((data[from] - ZERO) >> 31)) & 0xFF;
  }
}
