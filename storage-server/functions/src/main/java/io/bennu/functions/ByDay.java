package io.bennu.functions;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * A function of epoch milliseconds that only the day decides. It remembers days, for one thread.
 */
final class ByDay implements LongUnaryOperator, StoredCode.Loop {
  private static final int DAYS = 4096;

  /** Fewer values are not worth the memory. */
  private static final int FIRST_VALUES = 32;

  private final LongUnaryOperator function;
  private int valuesSeen;

  /** For each day, modulo {@link #DAYS}: that day, and its result. */
  private long @Nullable [] known;

  ByDay(LongUnaryOperator function) {
    this.function = function;
  }

  @Override
  public long applyAsLong(long millis) {
    return function.applyAsLong(millis);
  }

  @Override
  public void run(long[] millis, long[] same, int[] positions, int count, long[] result) {
    if (known == null) {
      valuesSeen += count;
      if (valuesSeen >= FIRST_VALUES) {
        known = new long[2 * DAYS];
        Arrays.fill(known, Long.MIN_VALUE);
      }
    }
    long[] days = known;
    if (days != null && recall(days, millis, positions, count, result)) {
      return;
    }
    for (int i = 0; i < count; i++) {
      long time = millis[positions[i]];
      int at = placeOf(dayOf(time));
      result[positions[i]] = days != null && days[at] == dayOf(time) ? days[at + 1] : learn(time);
    }
  }

  /** Returns whether every day was known. */
  private static boolean recall(
      long[] days, long[] millis, int[] positions, int count, long[] result) {
    long unlike = 0;
    for (int i = 0; i < count; i++) {
      long day = dayOf(millis[positions[i]]);
      int at = placeOf(day);
      unlike |= days[at] ^ day;
      result[positions[i]] = days[at + 1];
    }
    return unlike == 0;
  }

  private long learn(long millis) {
    long result = function.applyAsLong(millis);
    if (known != null) {
      long day = dayOf(millis);
      known[placeOf(day)] = day;
      known[placeOf(day) + 1] = result;
    }
    return result;
  }

  /** Rounds down, without a branch. */
  private static long dayOf(long millis) {
    long sign = millis >> 63;
    return ((millis ^ sign) / DateTimeUtils.MILLIS_PER_DAY) ^ sign;
  }

  private static int placeOf(long day) {
    return 2 * ((int) day & (DAYS - 1));
  }
}
