package io.bennu.exec.run;

import io.bennu.api.scan.TableScan;
import io.bennu.exec.narrow.Sieve;

/** A compiled operator. Immutable. */
public interface Node {
  /** The row goal of a caller that takes every row. */
  long ALL_ROWS = Long.MAX_VALUE;

  /**
   * Starts the operator, on the run's own thread. One that needs all of its input reads it now.
   *
   * @param rowGoal how many rows the caller is likely to take
   */
  TableScan open(Run run, long rowGoal, Sieve sieve);
}
