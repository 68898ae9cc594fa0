package io.bennu.exec;

import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.memory.MemoryBudget.Use;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import java.lang.ref.Cleaner;

/** The memory of the batch that an open cursor keeps, however long its reader stays away. */
final class UnreadRows {
  private static final int COUNTED_FROM_BYTES = 16 << 10;
  private static final int FREE_BATCHES = 2;

  /** An operator's buffer has room for about this many rows, however few it is given. */
  private static final int FEWEST_ROWS = 8;

  /** What the operators take that make the batch. */
  private static final int CURSOR_BYTES = 32 << 10;

  private static final MemoryBudget BUDGET = MemoryBudget.PROCESS;
  private static final Cleaner CLEANER = Cleaner.create();

  private UnreadRows() {}

  /** A short result is not counted. One long row has a reservation of its own. */
  static boolean counts(Batch rows, int earlierBatches) {
    return earlierBatches >= FREE_BATCHES
        || (rows.rowCount() > 1 && rows.byteSize() >= COUNTED_FROM_BYTES);
  }

  /** Reserves for batches like this one, until the result is cleaned or the cursor is dropped. */
  static Cleaner.Cleanable reserve(Object cursor, Batch rows) {
    long bytes = CURSOR_BYTES
        + Math.min(
            rows.byteSize() * Math.max(1, FEWEST_ROWS / Math.max(1, rows.rowCount())),
            Batches.MAX_BYTES);
    if (BUDGET.reserved(Use.RESULTS) + bytes > BUDGET.limit(Use.RESULTS)) {
      throw SqlError.OUT_OF_MEMORY.with(
          "Open result sets hold %d MB, which is their limit. Close some, or raise -Xmx."
              .formatted(BUDGET.limit(Use.RESULTS) >> 20));
    }
    BUDGET.reserve(Use.RESULTS, bytes);
    return CLEANER.register(cursor, () -> BUDGET.release(Use.RESULTS, bytes));
  }
}
