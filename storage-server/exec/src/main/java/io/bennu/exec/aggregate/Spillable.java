package io.bennu.exec.aggregate;

import io.bennu.exec.run.Run;

/** An {@link Accumulator} whose state grows with the rows of a group, and can move to disk. */
interface Spillable {
  /** The part of its size that {@link #spill} would free. */
  long spillableBytes();

  /** The part of its size that lies in small arrays, which never grow. */
  default long chunkedBytes() {
    return 0;
  }

  /** It goes on taking rows. If it has ever spilled, it must do so again before it is completed. */
  void spill(Run run);

  /** What it has spilled. */
  SpilledState spilled();

  /** Once complete: how far the results from one group on may be asked for at once. */
  default int resultsEnd(int from, int to) {
    return to;
  }
}
