package io.bennu.engine.bulk;

import io.bennu.api.memory.MemoryBudget;

/**
 * The sizes that large commits work to. Tests use tiny ones.
 *
 * @param smallBytes a commit that needs more memory than this is a large one
 * @param pieceRows about how many rows are judged and applied at a time
 * @param deltaBytes forks are written out when their deltas pass this
 * @param sortBytes the most that one sorter holds in memory
 * @param queuedBytes how far judging may run ahead of writing, on another thread; 0 for none
 */
public record BulkSizes(
    long smallBytes, int pieceRows, long deltaBytes, long sortBytes, long queuedBytes) {
  /** A small commit holds the commit lock while it is applied, so its size is bounded in time. */
  private static final long MAX_SMALL_BYTES = 256 << 20;

  private static final long MAX_DELTA_BYTES = 96 << 20;

  public static BulkSizes of(MemoryBudget budget) {
    long total = budget.total();
    return new BulkSizes(
        Math.min(total / 4, MAX_SMALL_BYTES),
        8192,
        Math.min(total / 8, MAX_DELTA_BYTES),
        total / 6,
        Math.min(total / 16, MAX_DELTA_BYTES / 2));
  }
}
