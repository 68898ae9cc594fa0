package io.bennu.exec.spill;

import io.bennu.exec.batch.Batches;
import io.bennu.exec.hash.KeyTable;

/** What structures take of the heap, beyond the bytes in them. */
public final class Footprint {
  /** From this size on, the G1 collector may round an array up to twice as much. */
  private static final int HUGE_BYTES = 512 << 10;

  private static final int LONG_ROW_BYTES = 256;

  private static final int HUGE_ROW_BYTES = 32 << 10;
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** A larger table's arrays may find no unbroken room to double in, though much is free. */
  private static final long MOST_GROWING = HEAP / 24;

  private Footprint() {}

  /** Of one array, or of a chunk of rows. */
  public static long of(long bytes) {
    return bytes < HUGE_BYTES ? bytes : 2 * bytes;
  }

  /** Whether so many rows in so many bytes are mostly long values. */
  public static boolean hasLongRows(long bytes, long rows) {
    return bytes > HUGE_BYTES && bytes > rows * LONG_ROW_BYTES;
  }

  /**
   * Whether rows are too many to put in one array for each column, whatever memory is free. Huge
   * values are never moved, so a heap that caches them has only short free stretches.
   */
  public static boolean isUnwieldy(long bytes, long rows) {
    long most = bytes > rows * HUGE_ROW_BYTES ? HEAP / 48 : Long.MAX_VALUE;
    return bytes > Math.min(most, Integer.MAX_VALUE - Batches.MAX_BYTES) || rows > 1 << 30;
  }

  /** The same for arrays that double as they grow. */
  public static boolean isUnwieldyToBuild(long bytes, long rows) {
    return bytes > HEAP / 12 || isUnwieldy(2 * bytes, 2 * rows);
  }

  /**
   * Of a hash table that may grow further; more than any budget if it must not. Its arrays grow one
   * at a time. Long values are all in one, which is held together with its successor.
   */
  public static long growing(long bytes, long rows) {
    if (!hasLongRows(bytes, rows)) {
      return bytes > MOST_GROWING ? HEAP + bytes : bytes + bytes / 2;
    }
    return isUnwieldy(bytes, rows) ? HEAP + bytes : 4 * bytes;
  }

  /** The same for one of the tables that the cores fill at once, and then merge into one. */
  public static long growingOnEachCore(long bytes, long rows) {
    return bytes > 2 * MOST_GROWING / Math.max(2, CORES) ? HEAP + bytes : growing(bytes, rows);
  }

  public static long growing(KeyTable keys) {
    return growing(keys.byteSize(), keys.size());
  }
}
