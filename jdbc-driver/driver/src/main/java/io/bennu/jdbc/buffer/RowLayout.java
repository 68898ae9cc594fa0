package io.bennu.jdbc.buffer;

import io.bennu.api.Lists;
import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.access.Rights;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.mapping.MappedWrites;
import io.bennu.api.type.CellValues;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
  private final List<Column> dynamic;
  private final Map<Ddl.ColumnName, Integer> dynamicSlots = new HashMap<>();
  private final boolean mapped;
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
      Column column = columns.get(slot);
      if (column.isDynamic()) {
        dynamicSlots.put(cell(column), slot);
      } else if (column.id() >= 0) {
        slotById[column.id()] = slot;
      }
    }
    this.dynamic = columns.stream().filter(Column::isDynamic).toList();
    this.mapped = MappedTables.isShown(table);
  }

  private static Ddl.ColumnName cell(Column column) {
    return new Ddl.ColumnName(column.family(), column.name());
  }

  public TableSchema table() {
    return table;
  }

  /** For other rows of the same statement. */
  public RowLayout withColumns(List<Column> others) {
    return new RowLayout(table, others, via, guards);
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
  public Write write(boolean exact, Write.Kind kind, Batch rows, @Nullable Snapshot readAt) {
    int version = exact ? table.version() : Write.ANY_VERSION;
    Write write = new Write(
        table.id(), version, kind, columnIds, rows, readAt, exact ? guards : keptVia(), dynamic);
    return mapped ? MappedWrites.toRaw(table, columns, write) : write;
  }

  /** Kept rows outlast a change of grants, but the store must know which they were made under. */
  private List<ObjectVersion> keptVia() {
    for (int i = 0; i < guards.size(); i++) {
      ObjectVersion guard = guards.get(i);
      if (guard.id() == ObjectVersion.GRANTS && guard.version() != Rights.ADMIN_STAMP) {
        return Lists.concat(
            via, List.of(new ObjectVersion(ObjectVersion.GRANTS_OF_ROWS, guard.version())));
      }
    }
    return via;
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

  /**
   * The column's place in a row, or -1. A dynamic column is found by its name, under any type, and
   * so is one that has been declared since.
   */
  public int slot(Column column) {
    int id = column.id();
    if (id >= 0 && id < slotById.length) {
      return slotById[id];
    }
    return dynamic.isEmpty() || (id < 0 && !column.isDynamic())
        ? -1
        : dynamicSlots.getOrDefault(cell(column), -1);
  }

  void addDynamicCells(Batch rows, int row, DynamicCells out) {
    for (Column column : dynamic) {
      Object value = rows.column(slot(column)).box(column.type(), row);
      out.add(new DynamicCells.Cell(cell(column), column.type(), value));
    }
  }

  /** Appends a row's value in a slot, as the store will give it to a read of this column. */
  void appendAs(Column column, VectorBuilder out, Batch rows, int slot, int row) {
    DataType written = types.get(slot);
    if (written.equals(column.type())) {
      out.append(rows.column(slot), row);
      return;
    }
    Object value = rows.column(slot).box(written, row);
    if (value != null && mapped) {
      value = PhoenixBytes.of(written, value);
    }
    try {
      out.appendValue(
          column.type(), value == null ? null : CellValues.convert(written, value, column.type()));
    } catch (BennuException e) {
      throw e.at("Column " + table.name().inMessage() + "." + column.name());
    }
  }

  boolean writesLike(RowLayout other) {
    return this == other
        || (columnIds.equals(other.columnIds)
            && dynamic.equals(other.dynamic)
            && table.version() == other.table.version()
            && guards.equals(other.guards));
  }

  boolean covers(RowLayout other) {
    for (Column column : other.columns) {
      if (slot(column) < 0) {
        return false;
      }
    }
    return true;
  }
}
