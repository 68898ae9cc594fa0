package io.bennu.engine.blob;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Decides whether one read puts what it fetches into the cache. A scan that is larger than the
 * cache takes little but the free room, so it pushes out neither hot rows nor its own first pages.
 * Its threads race to count, and the counts need not be exact.
 */
public final class Admission {
  /** For reads that are not scans. */
  public static final Admission ALWAYS = new Admission();

  /** For NO_CACHE, and for work that reads each page once. */
  public static final Admission NEVER = new Admission();

  /** Such a scan offers one page in so many, which in time replace those that nobody reads. */
  private static final int OVERSIZED_OFFERS = 16;

  /** A scan of so many times the cache gains little from it, and leaves half to other reads. */
  private static final double FAR_TOO_LARGE = 4;

  /**
   * Small reads earn a part its place in proportion to its size, so the cache takes first what
   * spares the most reads for each byte. With room they need cost only about what loading it does.
   */
  private static final int READS_WITH_ROOM = 2;

  private static final int BYTES_PER_READ_WITH_ROOM = 8192;

  /** Without room, many times more, since it may never be used again before it is pushed out. */
  private static final int DEARER_WHEN_FULL = 16;

  private int plannedGroups;
  private int visitedGroups;
  private long readBytes;

  private Admission() {}

  public static Admission ofScan() {
    return new Admission();
  }

  private boolean isOfScan() {
    return this != ALWAYS && this != NEVER;
  }

  public void plan(int groups) {
    if (isOfScan()) {
      plannedGroups += groups;
    }
  }

  /** Counts a planned group, whether the scan reads it or passes over it. */
  public void visit() {
    if (isOfScan()) {
      visitedGroups++;
    }
  }

  /** Counts what the scan would need the cache to hold. */
  public void read(long bytes) {
    if (isOfScan()) {
      readBytes += bytes;
    }
  }

  /** Whether the read's pages compete for the cache. It judges a scan by its groups so far. */
  public boolean competes(PartCache cache) {
    return this != NEVER && fits((double) cache.capacity());
  }

  private boolean fits(double bytes) {
    return (double) readBytes * plannedGroups <= bytes * visitedGroups;
  }

  /** Whether a large read keeps its next page. */
  public boolean admits(PartCache cache) {
    if (!fits(FAR_TOO_LARGE * cache.capacity())) {
      return cache.isHalfEmpty();
    }
    return this != NEVER
        && (cache.hasRoom()
            || competes(cache)
            || ThreadLocalRandom.current().nextInt(OVERSIZED_OFFERS) == 0);
  }

  /** Whether so many small reads from the disk have earned something of this size a place. */
  public boolean admitsAfter(int smallReads, int bytes, PartCache cache) {
    int needed = READS_WITH_ROOM + bytes / BYTES_PER_READ_WITH_ROOM;
    return smallReads >= (cache.hasRoom() ? needed : DEARER_WHEN_FULL * needed) && admits(cache);
  }
}
