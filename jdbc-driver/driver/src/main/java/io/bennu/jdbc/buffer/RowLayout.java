package io.bennu.jdbc.buffer;

import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a statement writes: the table's key in key order, then any others. */
public final class RowLayout {
  private final TableSchema table;
  private final List<Column> columns;
  private final List<Integer> columnIds;
  private final List<DataType> types;
  private final List<ObjectVersion> via;
  private final List<ObjectVersion> guards;
  private final int[] slotById;
  private final int[] bytesSlots;

  /**
   * @param via the views that the table is written through
   * @param guards whatever else the statement's plan rests on
   */
  public RowLayout(
      TableSchema table,
      List<Column> columns,
      List<ObjectVersion> via,
      List<ObjectVersion> guards) {
    this.via = via;
    this.guards = Stream.concat(via.stream(), guards.stream())
        .filter(guard -> guard.id() != table.id())
        .distinct()
        .toList();
    this.table = table;
    this.columns = columns;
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

  List<Column> columns() {
    return columns;
  }

  public BatchBuilder newRows(int capacity) {
    return new BatchBuilder(types, capacity);
  }

  /** All that the statement rests on but the table. */
  public List<ObjectVersion> guards() {
    return guards;
  }

  /** {@code exact} has the store refuse it if the statement's plan is stale. */
  public Write write(boolean exact, Write.Kind kind, BatchBuilder rows, @Nullable Snapshot readAt) {
    int version = exact ? table.version() : Write.ANY_VERSION;
    return new Write(
        table.id(), version, kind, columnIds, rows.batch(), readAt, exact ? guards : via);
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

  boolean leadsThrough(long viewId) {
    return via.stream().anyMatch(view -> view.id() == viewId);
  }

  int width() {
    return types.size();
  }

  /** The column's place in a row, or -1. */
  public int slot(int columnId) {
    return columnId < slotById.length ? slotById[columnId] : -1;
  }

  boolean writesLike(RowLayout other) {
    return this == other
        || (columnIds.equals(other.columnIds)
            && table.version() == other.table.version()
            && guards.equals(other.guards));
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
