package io.bennu.api;

import java.util.function.IntPredicate;

/** Binary search of anything that has indexes. */
public final class Bisection {
  private Bisection() {}

  /** The first index below the count that passes a test which all later ones pass, or the count. */
  public static int firstIndex(int count, IntPredicate test) {
    return first(0, count, test);
  }

  /** Likewise among the numbers from {@code from}, which may be negative, up to {@code to}. */
  public static int first(int from, int to, IntPredicate test) {
    int low = from;
    for (int high = to; low < high; ) {
      int middle = low + ((high - low) >>> 1);
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
