package io.bennu.cluster.wire;

/** Whom a request to a region is for. */
public enum Service {
  ORACLE('o'),
  /** Log-ins, and the sessions that run in a region server. */
  DOOR('d'),
  /** Reads rows with their versions. */
  READ('r'),
  /** Finds the keys that were written after a position. */
  CHANGES('c'),
  /** Stores tentative versions. */
  WRITE('w'),
  /** Runs a part of a plan. */
  FRAGMENT('f'),
  /** Settles what transactions have left, and tells sizes. */
  UPKEEP('u');

  private final char letter;

  Service(char letter) {
    this.letter = letter;
  }

  /** Names it in a request. */
  public int letter() {
    return letter;
  }
}
