package io.bennu.bench.dialect;

/** Operations that a contestant runs all of, or none. */
public enum Suite {
  COMMON,
  /** For those that let several connections write at once, at every isolation level. */
  TRANSFERS,
  /** For those whose planner gets through it in reasonable time. */
  TPCH,
  /** For those with a {@link CellClient}. */
  CELLS,
  /** Old versions and the change feed, which Bennu races against itself. */
  HISTORY
}
