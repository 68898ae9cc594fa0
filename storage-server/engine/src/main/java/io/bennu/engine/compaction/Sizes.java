package io.bennu.engine.compaction;

import io.bennu.api.vector.Batch;

/**
 * The sizes that compaction works to. They are not part of the format; tests use tiny ones.
 *
 * @param groupRows the most rows in a group
 * @param groupBytes a group takes no more rows once it has this many bytes
 * @param tabletRows what a split aims at. A tablet splits when it has grown to several times this.
 * @param tabletBytes the same in bytes
 * @param flushBytes a tablet's delta is written out at this size, whatever memory is free
 * @param logBytes the oldest deltas are written out when the log is longer than this
 * @param minWasteNanos reads must lose this much time, and more for a large tablet, to compact it
 */
public record Sizes(
    int groupRows,
    int groupBytes,
    long tabletRows,
    long tabletBytes,
    long flushBytes,
    long logBytes,
    long minWasteNanos) {
  public static final Sizes DEFAULT =
      new Sizes(Batch.MAX_ROWS, 400 << 10, 256 << 10, 48 << 20, 96 << 20, 128 << 20, 10_000_000);
}
