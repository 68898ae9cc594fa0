package io.bennu.planner.rule;

/** What the operators take, in rough nanoseconds. Only the proportions matter. */
final class Costs {
  /** Reading one row of a scan and testing it. */
  static final double SCAN = 4;

  /** Finding one key or the start of one range. */
  static final double SEEK = 1_000;

  /** Trying one pair of a join and passing it on. */
  static final double PAIR = 5;

  /** Reading one row of a scan and grouping or otherwise working on it. */
  static final double GROUP = 15;

  private static final double NEW_TABLE = 2_000;
  private static final double BUILD = 30;
  private static final double CACHED_PROBE = 5;
  private static final double UNCACHED_PROBE = 20;
  private static final double CACHED_ROWS = 100_000;
  private static final double RANK = 5;
  private static final double SORT = 80;

  private Costs() {}

  static double hash(double heldRows, double streamedRows) {
    return NEW_TABLE
        + BUILD * heldRows
        + streamedRows * (heldRows > CACHED_ROWS ? UNCACHED_PROBE : CACHED_PROBE);
  }

  /** Finding the first {@code wanted} of the rows, in order. */
  static double sort(double rows, double wanted) {
    return RANK * rows + SORT * Math.min(rows, wanted);
  }
}
