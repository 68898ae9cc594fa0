package io.bennu.functions;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * A function of epoch milliseconds that only the day decides. It remembers days, for one thread.
 */
final class ByDay implements LongUnaryOperator {
  private static final int DAYS = 4096;

  /** Fewer calls are not worth the memory. */
  private static final int FIRST_CALLS = 32;

  private final LongUnaryOperator function;
  private int calls;

  /** For each day, modulo {@link #DAYS}: that day, and its result. */
  private long @Nullable [] known;

  ByDay(LongUnaryOperator function) {
    this.function = function;
  }

  @Override
  public long applyAsLong(long millis) {
    if (known == null) {
      if (++calls < FIRST_CALLS) {
        return function.applyAsLong(millis);
      }
      known = new long[2 * DAYS];
      Arrays.fill(known, Long.MIN_VALUE);
    }
    long day = Math.floorDiv(millis, DateTimeUtils.MILLIS_PER_DAY);
    int at = 2 * ((int) day & (DAYS - 1));
    if (known[at] != day) {
      known[at + 1] = function.applyAsLong(millis);
      known[at] = day;
    }
    return known[at + 1];
  }
}
