package io.bennu.jdbc.buffer;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One uncommitted write to a row, and with it the row's state after that write. */
final class RowWrite {
  /**
   * A row may be given any number of dynamic cells, so a write is compared with the latest only.
   */
  private static final int MOST_COMPARED = 64;

  private final Segment segment;
  private final int row;

  /** The write before this one, for readers that started earlier. */
  final @Nullable RowWrite previous;

  /** Earlier writes whose cells may still show. Repeating a statement does not lengthen it. */
  private final @Nullable RowWrite beneath;

  /** Whether the row was deleted on the way, so that none of its stored cells show. */
  final boolean hidesStored;

  /** Whether the commit fails if another connection writes the row. */
  final boolean guarded;

  /** Stored cells that the transaction goes on seeing under its writes. They are not committed. */
  private @Nullable RowWrite held;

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
    this.guarded = segment.readAt != null
        || segment.kind == Write.Kind.INSERT
        || (previous != null && previous.guarded);
  }

  static RowWrite after(@Nullable RowWrite previous, Segment segment, int row) {
    boolean delete = segment.kind == Write.Kind.DELETE;
    RowWrite beneath = null;
    if (!delete && previous != null && !previous.isDelete()) {
      beneath = previous.notCoveredBy(segment.layout);
    }
    RowWrite write = new RowWrite(
        segment, row, previous, beneath, delete || (previous != null && previous.hidesStored));
    write.held = delete || previous == null ? null : previous.held;
    return write;
  }

  /** Keeps the row as it was just read. Only for a guarded row, which cannot commit otherwise. */
  void hold(Segment read, int position) {
    held = new RowWrite(read, position, null, held, false);
  }

  private @Nullable RowWrite notCoveredBy(RowLayout layout) {
    Deque<RowWrite> showing = new ArrayDeque<>();
    RowWrite chain = this;
    for (int seen = 0; chain != null && seen < MOST_COMPARED; seen++, chain = chain.beneath) {
      if (!layout.covers(chain.segment.layout)) {
        showing.push(chain);
      }
    }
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

  /** Whether the row's values in these columns owe nothing to what is stored. */
  boolean decides(List<Column> columns) {
    return hidesStored || columns.stream().allMatch(column -> setterOf(column) != null);
  }

  /** What the writes up to this one make of the row's dynamic cells. */
  DynamicCells dynamicCells() {
    DynamicCells cells = new DynamicCells();
    for (RowWrite write = this; write != null; write = write.beneath) {
      write.segment.layout.addDynamicCells(write.segment.view(write.row), write.row, cells);
    }
    if (hidesStored) {
      cells.hideOlder();
    }
    return cells;
  }

  /** Whether this write's own cells are those of the given row. */
  boolean wrote(Batch rows, int position) {
    Batch own = segment.view(row);
    for (int i = 0; i < own.width(); i++) {
      DataType type = segment.layout.columns().get(i).type();
      if (!Objects.deepEquals(own.column(i).box(type, row), rows.column(i).box(type, position))) {
        return false;
      }
    }
    return true;
  }

  /** Appends the row's state, laid over a stored row with the same columns if one is given. */
  void appendRow(List<Column> columns, BatchBuilder out, @Nullable Batch stored, int position) {
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      RowWrite setter = setterOf(column);
      if (setter != null && PseudoColumns.isPseudo(column)) {
        out.column(i).appendNull(); // An uncommitted write has no time yet.
      } else if (setter != null) {
        RowLayout layout = setter.segment.layout;
        layout.appendAs(
            column,
            out.column(i),
            setter.segment.view(setter.row),
            layout.slot(column),
            setter.row);
      } else if (stored != null && !hidesStored) {
        out.column(i).append(stored.column(i), position);
      } else {
        out.column(i).appendValue(column.type(), column.defaultValue());
      }
    }
    out.endRow();
  }

  private @Nullable RowWrite setterOf(Column column) {
    if (PseudoColumns.isWriteTime(column)) {
      return setterOf(column.withId(PseudoColumns.writtenId(column)));
    } else if (PseudoColumns.isPseudo(column)) {
      return this;
    }
    for (RowWrite write = this; write != null; write = write.beneath) {
      if (write.segment.layout.slot(column) >= 0) {
        return write;
      }
    }
    return held == null ? null : held.setterOf(column);
  }
}
