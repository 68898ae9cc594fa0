package io.bennu.api;

import java.util.function.IntPredicate;

/** Binary search of anything that has indexes. */
public final class Bisection {
  private Bisection() {}

  /** The first index below the count that passes a test which all later ones pass, or the count. */
  public static int firstIndex(int count, IntPredicate test) {
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
