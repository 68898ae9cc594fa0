package io.bennu.jdbc.buffer;

import io.bennu.api.Write;
import io.bennu.api.vector.VectorBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One uncommitted write to a row, and with it the row's state after that write. Immutable. */
final class RowWrite {
  private final Segment segment;
  private final int row;

  /** The write before this one, for readers that started earlier. */
  final @Nullable RowWrite previous;

  /** Earlier writes whose cells may still show. Repeating a statement does not lengthen it. */
  private final @Nullable RowWrite beneath;

  /** Whether the row was deleted on the way, so that none of its stored cells show. */
  final boolean hidesStored;

  private RowWrite(
      Segment segment,
      int row,
      @Nullable RowWrite previous,
      @Nullable RowWrite beneath,
      boolean hidesStored) {
    this.segment = segment;
    this.row = row;
    this.previous = previous;
    this.beneath = beneath;
    this.hidesStored = hidesStored;
  }

  static RowWrite after(@Nullable RowWrite previous, Segment segment, int row) {
    boolean delete = segment.kind == Write.Kind.DELETE;
    RowWrite beneath = null;
    if (!delete && previous != null && !previous.isDelete()) {
      beneath = previous.notCoveredBy(segment.layout);
    }
    return new RowWrite(
        segment, row, previous, beneath, delete || (previous != null && previous.hidesStored));
  }

  private @Nullable RowWrite notCoveredBy(RowLayout layout) {
    Deque<RowWrite> showing = new ArrayDeque<>();
    for (RowWrite write = this; write != null; write = write.beneath) {
      if (!layout.covers(write.segment.layout)) {
        showing.push(write);
      }
    }
    RowWrite chain = null;
    for (RowWrite write : showing) {
      chain = write.beneath == chain
          ? write
          : new RowWrite(write.segment, write.row, null, chain, false);
    }
    return chain;
  }

  boolean isDelete() {
    return segment.kind == Write.Kind.DELETE;
  }

  /** The row's state after the table's first {@code rowCount} writes; null if none touched it. */
  @Nullable
  RowWrite asOf(long rowCount) {
    RowWrite write = this;
    while (write != null && write.segment.rowsBefore + write.row >= rowCount) {
      write = write.previous;
    }
    return write;
  }

  /** Appends the column's value and returns true, if the transaction has set it. */
  boolean appendCell(int columnId, VectorBuilder out) {
    for (RowWrite write = this; write != null; write = write.beneath) {
      int slot = write.segment.layout.slot(columnId);
      if (slot >= 0) {
        out.append(write.segment.view(write.row).column(slot), write.row);
        return true;
      }
    }
    return false;
  }
}
