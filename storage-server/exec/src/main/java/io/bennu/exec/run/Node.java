package io.bennu.exec.run;

import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import org.jspecify.annotations.Nullable;

/** A compiled operator. Immutable. */
public interface Node {
  /** The row goal of a caller that takes every row. */
  long ALL_ROWS = Long.MAX_VALUE;

  /**
   * Starts the operator, on the run's own thread. One that needs all of its input reads it now.
   *
   * @param rowGoal how many rows the caller is likely to take
   * @param blocks which blocks the caller has no use for, by this node's columns; may be ignored
   */
  TableScan open(Run run, long rowGoal, @Nullable BlockFilter blocks);
}
