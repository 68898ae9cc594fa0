package io.bennu.exec.sort;

import java.util.function.IntPredicate;

/** Binary search over numbered rows. */
public final class Search {
  private Search() {}

  /** The first number that passes a test which all later ones pass too; {@code to} if none does. */
  public static int first(int from, int to, IntPredicate test) {
    int low = from;
    for (int high = to; low < high; ) {
      int middle = low + (high - low) / 2;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
