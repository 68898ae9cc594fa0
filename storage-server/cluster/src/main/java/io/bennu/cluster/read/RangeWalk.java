package io.bennu.cluster.read;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.cluster.base.RowReader;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Steps through the rows that a region has of some ranges. One thread. */
final class RangeWalk implements AutoCloseable {
  /** Tells where a skip scan goes on. */
  interface Skips {
    /** As {@link KeySelection.SkipPattern#next}, in stored keys of the key's own bucket. */
    @Nullable
    KeyRange next(Key stored);
  }

  private static final int MAX_BYTES = 512 << 10;

  private final Function<KeyRange, RowReader> scans;
  private final List<KeyRange> ranges;
  private final boolean reverse;
  private final @Nullable Skips skips;
  private final ByteWriter key = new ByteWriter(0);
  private int opened;
  private @Nullable RowReader reader;
  private Key rangeEnd = Key.MAX;

  /** Whether the range is of one key. */
  private boolean single;

  /** The rows below it are wanted without asking. */
  private Key wantedUntil = Key.MIN;

  private @Nullable Key last;

  /** The ranges ascend. A walk in reverse does not skip. */
  RangeWalk(
      Function<KeyRange, RowReader> scans,
      List<KeyRange> ranges,
      boolean reverse,
      @Nullable Skips skips) {
    this.scans = scans;
    this.ranges = ranges;
    this.reverse = reverse;
    this.skips = reverse ? null : skips;
  }

  /** Adds up to so many rows, in a bounded number of steps. */
  void take(int maxRows, HeldCells cells) {
    boolean added = false;
    for (int steps = 0;
        steps < Batch.MAX_ROWS
            && cells.rowCount() < maxRows
            && cells.byteSize() < MAX_BYTES
            && !isDone();
        steps++) {
      if (reader == null) {
        KeyRange range = ranges.get(reverse ? ranges.size() - ++opened : opened++);
        rangeEnd = range.end();
        single = range.equals(KeyRange.only(range.start()));
        reader = scans.apply(range);
      }
      RowReader rows = reader;
      if (!rows.next()) {
        closeReader();
      } else if (skips == null || isWanted(rows, skips)) {
        cells.add(rows);
        added = true;
        if (single) {
          closeReader();
        }
      }
    }
    if (added && skips == null) {
      last = cells.key(cells.rowCount() - 1);
    }
  }

  private boolean isWanted(RowReader rows, Skips pattern) {
    key.truncate(0);
    rows.appendRow(key);
    Key row = Key.wrap(key.toArray());
    last = row;
    if (row.compareTo(wantedUntil) < 0) {
      return true;
    }
    KeyRange next = pattern.next(row);
    if (next == null || next.start().compareTo(rangeEnd) >= 0) {
      closeReader();
      return false;
    }
    wantedUntil = next.end();
    boolean ahead = next.start().compareTo(row) > 0;
    if (ahead) {
      rows.skipTo(next.start().bytes());
    }
    return !ahead;
  }

  boolean isDone() {
    return reader == null && opened == ranges.size();
  }

  /** The bound of what is still to read. It must have taken a step, and not be done. */
  Key reached() {
    if (reader == null) {
      KeyRange passed = ranges.get(reverse ? ranges.size() - opened : opened - 1);
      return reverse ? passed.start() : passed.end();
    }
    return reverse ? requireNonNull(last) : KeyRange.only(requireNonNull(last)).end();
  }

  private void closeReader() {
    RowReader open = reader;
    reader = null;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public void close() {
    closeReader();
  }
}
