package io.bennu.api;

/**
 * Whether a statement has lately lost a conflict, and so had better start under its table's lock.
 */
public final class Contention {
  private static final int LOCKED_RUNS = 16;

  private int lockedRunsLeft;

  public Contention() {}

  public void lost() {
    lockedRunsLeft = LOCKED_RUNS;
  }

  /** Ask once for each attempt. */
  public boolean takesLock() {
    if (lockedRunsLeft == 0) {
      return false;
    }
    lockedRunsLeft--;
    return true;
  }
}
