package io.bennu.jdbc.buffer;

import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of one table that become one {@link Write}. */
final class Segment {
  private static final int OVERHEAD_PER_COLUMN = 160;

  final RowLayout layout;
  final Write.Kind kind;
  final @Nullable Snapshot readAt;

  /** How many rows the table's earlier writes have, and how many bytes of values in memory. */
  final long rowsBefore;

  private final long bytesBefore;

  /** About what this segment and the earlier ones take apart from their values. */
  final long overheadThrough;

  private BatchBuilder rows;
  private @Nullable Batch view;

  /** The first one in memory. */
  Segment(
      RowLayout layout, Write.Kind kind, @Nullable Snapshot readAt, int capacity, long rowsBefore) {
    this(layout, kind, readAt, capacity, rowsBefore, 0, 0);
  }

  Segment(
      RowLayout layout,
      Write.Kind kind,
      @Nullable Snapshot readAt,
      int capacity,
      Segment previous) {
    this(
        layout,
        kind,
        readAt,
        capacity,
        previous.rowsThrough(),
        previous.bytesThrough(),
        previous.overheadThrough);
  }

  private Segment(
      RowLayout layout,
      Write.Kind kind,
      @Nullable Snapshot readAt,
      int capacity,
      long rowsBefore,
      long bytesBefore,
      long overheadBefore) {
    this.layout = layout;
    this.kind = kind;
    this.readAt = readAt;
    this.rowsBefore = rowsBefore;
    this.bytesBefore = bytesBefore;
    this.overheadThrough = overheadBefore + (layout.width() + 1L) * OVERHEAD_PER_COLUMN;
    this.rows = layout.newRows(capacity);
  }

  BatchBuilder rows() {
    return rows;
  }

  long rowsThrough() {
    return rowsBefore + rows.rowCount();
  }

  long valueBytes() {
    return layout.valueBytes(rows);
  }

  long bytesThrough() {
    return bytesBefore + valueBytes();
  }

  /** A view that holds the given row. */
  Batch view(int row) {
    if (view == null || row >= view.size()) {
      view = rows.batch();
    }
    return view;
  }

  /** Keeps the first rows, and gives the memory back if most were dropped. */
  void truncate(int kept) {
    boolean shrink = kept < rows.rowCount() / 2;
    rows.truncate(kept);
    view = null;
    if (shrink) {
      BatchBuilder smaller = layout.newRows(kept);
      smaller.append(rows.batch());
      rows = smaller;
    }
  }
}
