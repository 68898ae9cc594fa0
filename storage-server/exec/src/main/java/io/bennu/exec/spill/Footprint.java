package io.bennu.exec.spill;

import io.bennu.api.memory.MemoryBudget;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.hash.KeyTable;

/** What structures take of the heap, beyond the bytes in them. */
public final class Footprint {
  /** From this size on, the G1 collector may round an array up to twice as much. */
  private static final int HUGE_BYTES = 512 << 10;

  private static final int LONG_ROW_BYTES = 256;

  private static final int HUGE_ROW_BYTES = 32 << 10;

  /** The longest unbroken room that a heap with a full cache can be counted on to have. */
  private static final long FREE_STRETCH = MemoryBudget.PROCESS.total() / 8;

  /** Huge values are never moved, so a heap that caches them has shorter stretches. */
  private static final long FREE_STRETCH_AMONG_HUGE = FREE_STRETCH / 4;

  /** More than any budget, with room to add to it. */
  private static final long REFUSED = Long.MAX_VALUE / 4;

  private Footprint() {}

  /** Of one array, or of a chunk of rows. */
  public static long of(long bytes) {
    return bytes < HUGE_BYTES ? bytes : 2 * bytes;
  }

  /** Whether so many rows in so many bytes are mostly long values. */
  public static boolean hasLongRows(long bytes, long rows) {
    return bytes > HUGE_BYTES && bytes > rows * LONG_ROW_BYTES;
  }

  /** Whether rows are too many to put in one array for each column, whatever memory is free. */
  public static boolean isUnwieldy(long bytes, long rows) {
    long most = bytes > rows * HUGE_ROW_BYTES ? FREE_STRETCH_AMONG_HUGE : Long.MAX_VALUE;
    return bytes > Math.min(most, Integer.MAX_VALUE - Batches.MAX_BYTES) || rows > 1 << 30;
  }

  /** The same for arrays that double as they grow. */
  public static boolean isUnwieldyToBuild(long bytes, long rows) {
    return bytes > FREE_STRETCH || isUnwieldy(2 * bytes, 2 * rows);
  }

  /**
   * Of a hash table that may grow further; more than any budget if it must not. Its arrays grow one
   * at a time. Long values are all in one, which is held together with its successor.
   */
  public static long growing(long bytes, long rows) {
    if (!hasLongRows(bytes, rows)) {
      return 2 * bytes > FREE_STRETCH ? REFUSED : bytes + bytes / 2;
    }
    return isUnwieldy(bytes, rows) ? REFUSED : 4 * bytes;
  }

  /** The same for one of the tables that the cores fill at once, and then merge into one. */
  public static long growingOnEachCore(long bytes, long rows) {
    return bytes > FREE_STRETCH / Workspace.CORES ? REFUSED : growing(bytes, rows);
  }

  public static long growing(KeyTable keys) {
    return growing(keys.byteSize(), keys.size());
  }
}
