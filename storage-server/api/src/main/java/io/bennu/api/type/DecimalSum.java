package io.bennu.api.type;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Adds up {@link DecimalBytes} of any length by columns of digits, and carries only at the end. */
public final class DecimalSum {
  /** There are columns for so many places on each side of the point. */
  private static final int PLACES = 64;

  /** The sum of the pairs of digits that end at each place, from the highest. */
  private final long[] columns = new long[2 * PLACES];

  private int first = columns.length;
  private int last;
  private BigDecimal others = BigDecimal.ZERO;

  public void add(byte[] data, int from, int to) {
    int pairs = DecimalBytes.pairCount(data, from, to);
    if (pairs == 0) {
      return;
    }
    int start = PLACES + 2 - DecimalBytes.exponent(data, from);
    int end = start + 2 * (pairs - 1);
    if (start < 0 || end >= columns.length) {
      others = others.add(DecimalBytes.decode(data, from, to));
      return;
    }
    long sign = DecimalBytes.signum(data, from);
    for (int pair = 0; pair < pairs; pair++) {
      columns[start + 2 * pair] += sign * DecimalBytes.pair(data, from, pair);
    }
    first = Math.min(first, start);
    last = Math.max(last, end);
  }

  public BigDecimal total() {
    BigInteger sum = BigInteger.ZERO;
    for (int column = first; column <= last; column++) {
      sum = sum.multiply(BigInteger.TEN).add(BigInteger.valueOf(columns[column]));
    }
    return first > last ? others : others.add(new BigDecimal(sum, last - PLACES));
  }
}
