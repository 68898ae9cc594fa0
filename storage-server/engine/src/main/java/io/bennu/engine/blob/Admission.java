package io.bennu.engine.blob;

/**
 * Decides whether one read puts what it fetches into the cache. A scan competes for space with its
 * first pages only, so one that is larger than the cache keeps the same part of its table each time
 * it runs, and pushes little out. Any thread may call it.
 */
public final class Admission {
  /** For reads that are not scans. */
  public static final Admission ALWAYS = new Admission();

  /** For NO_CACHE, and for work that reads each page once. */
  public static final Admission NEVER = new Admission();

  private static final double COMPETING_SHARE = 0.75;

  /**
   * Small reads earn a part its place in proportion to its size, so the cache takes first what
   * spares the most reads for each byte. With room they need cost only about what loading it does.
   */
  private static final int READS_WITH_ROOM = 2;

  private static final int BYTES_PER_READ_WITH_ROOM = 8192;

  /** Without room, many times more, since it may never be used again before it is pushed out. */
  private static final int DEARER_WHEN_FULL = 16;

  /** Threads race to add to it, and it need not be exact. */
  private long usedBytes;

  private Admission() {}

  public static Admission ofScan() {
    return new Admission();
  }

  /** Counts a page that a large read found in the cache, or put there. */
  public void noteUsed(Part page) {
    if (this != ALWAYS && this != NEVER) {
      usedBytes += page.byteSize();
    }
  }

  /** Whether a large read keeps its next page. */
  public boolean admits(PartCache cache) {
    return this != NEVER
        && (cache.hasRoom() || usedBytes < COMPETING_SHARE * cache.capacity());
  }

  /** Whether so many small reads from the disk have earned something of this size a place. */
  public boolean admitsAfter(int smallReads, int bytes, PartCache cache) {
    int needed = READS_WITH_ROOM + bytes / BYTES_PER_READ_WITH_ROOM;
    return smallReads >= (cache.hasRoom() ? needed : DEARER_WHEN_FULL * needed) && admits(cache);
  }
}
