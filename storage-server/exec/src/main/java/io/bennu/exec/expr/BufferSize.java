package io.bennu.exec.expr;

import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.vector.Batch;

/** Keeps the buffer in which a kernel holds one batch's values within the run's memory. */
final class BufferSize {
  /** The most that a batch's values may take. Their array takes three times that as it doubles. */
  private static final long MAX_BYTES = MemoryBudget.PROCESS.total() / 6;

  /**
   * An array that has doubled has as much again to spare. One long value gets an array that fits.
   */
  private static final long MOST_SPARE_BYTES = 2 << 20;

  private final Bindings bindings;
  private long allowed = ValueMemory.FREE_BYTES;
  private long reserved;

  BufferSize(Bindings bindings) {
    this.bindings = bindings;
  }

  /** Says how many bytes the values for these rows take so far. It may wait for memory. */
  void note(long bytes, Batch rows) {
    if (bytes > allowed) {
      grow(bytes, rows);
    }
  }

  private void grow(long bytes, Batch rows) {
    if (bytes > MAX_BYTES && rows.rowCount() > 1) {
      throw SqlError.OUT_OF_MEMORY.with(
          "The values of an expression take more than %d MB for %d rows, a ninth of the heap. Compute shorter values, or raise -Xmx."
              .formatted(MAX_BYTES >> 20, rows.rowCount()));
    }
    long next = Math.max(bytes, Math.min(MAX_BYTES, 2 * allowed));
    long needed = next + Math.min(next, MOST_SPARE_BYTES);
    bindings.addBuffer(needed - reserved);
    reserved = needed;
    allowed = next;
  }
}
