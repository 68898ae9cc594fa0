package io.bennu.jdbc.buffer;

import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that a statement writes: the table's key in key order, then any others. */
public final class RowLayout {
  private final TableSchema table;
  private final List<Integer> columnIds;
  private final List<DataType> types;
  private final int[] slotById;
  private final int[] bytesSlots;

  public RowLayout(TableSchema table, List<Column> columns) {
    this.table = table;
    this.columnIds = columns.stream().map(Column::id).toList();
    this.types = columns.stream().map(Column::type).toList();
    this.bytesSlots = IntStream.range(0, types.size())
        .filter(slot -> !types.get(slot).storedAsLong())
        .toArray();
    this.slotById = new int[table.nextColumnId()];
    Arrays.fill(slotById, -1);
    for (int slot = 0; slot < columns.size(); slot++) {
      slotById[columns.get(slot).id()] = slot;
    }
  }

  public TableSchema table() {
    return table;
  }

  public BatchBuilder newRows(int capacity) {
    return new BatchBuilder(types, capacity);
  }

  public Write write(
      int tableVersion, Write.Kind kind, BatchBuilder rows, @Nullable Snapshot readAt) {
    return new Write(table.id(), tableVersion, kind, columnIds, rows.batch(), readAt);
  }

  /** What {@link Batch#byteSize} would give, without visiting the rows. */
  public long valueBytes(BatchBuilder rows) {
    long bytes = ((long) Long.BYTES * (width() - bytesSlots.length)
            + (long) Integer.BYTES * bytesSlots.length)
        * rows.rowCount();
    for (int slot : bytesSlots) {
      bytes += ((BytesVectorBuilder) rows.column(slot)).nextValue().size();
    }
    return bytes;
  }

  int width() {
    return types.size();
  }

  /** The column's place in a row, or -1. */
  int slot(int columnId) {
    return columnId < slotById.length ? slotById[columnId] : -1;
  }

  boolean sameColumns(RowLayout other) {
    return this == other || columnIds.equals(other.columnIds);
  }

  boolean covers(RowLayout other) {
    for (int id : other.columnIds) {
      if (slot(id) < 0) {
        return false;
      }
    }
    return true;
  }
}
