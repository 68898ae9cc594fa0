package io.bennu.conformance.history;

/** A place in the order of versions: a time in milliseconds, and then the number of a commit. */
record Stamp(long time, long commit) {
  static final long FOREVER = Long.MAX_VALUE;
  static final Stamp ALWAYS = new Stamp(0, 0);
  static final Stamp NEVER = new Stamp(FOREVER, 0);

  boolean isAfter(Stamp other) {
    return time != other.time ? time > other.time : commit > other.commit;
  }
}
