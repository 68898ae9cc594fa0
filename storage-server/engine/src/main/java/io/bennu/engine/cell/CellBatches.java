package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns walks into batches with a row for each version of a cell. One thread at a time. */
final class CellBatches implements TableScan.PieceReader {
  private static final int MAX_BYTES = 1 << 20;
  private static final int GROWTH = 4;
  private static final int FIRST_CAPACITY = 16;

  private final Supplier<@Nullable CellWalk> walks;
  private final TableSchema schema;
  private final List<Column> columns;
  private final boolean wantsValues;

  /** The wanted parts of each row's key, once for all of its cells. */
  private final @Nullable VectorBuilder[] keys;

  private final BytesVectorBuilder qualifiers = new BytesVectorBuilder(FIRST_CAPACITY);
  private final LongVectorBuilder timestamps = new LongVectorBuilder(FIRST_CAPACITY);
  private final BytesVectorBuilder values = new BytesVectorBuilder(FIRST_CAPACITY);
  private final LongVectorBuilder types = new LongVectorBuilder(FIRST_CAPACITY);
  private int[] rowOfCell = new int[FIRST_CAPACITY];
  private int[] familyOfCell = new int[FIRST_CAPACITY];
  private int rowCount;
  private @Nullable Vector familyNames;

  private @Nullable CellWalk walk;
  private boolean inRow;
  private boolean rowCounted;
  private boolean rowInBatch;
  private int family;
  private int versionsLeft;
  private long rowsLeft;
  private int maxCells;

  /**
   * @param walks gives one after another, all over the same families, and then null
   * @param columns key columns, and those of {@link Cells}
   */
  CellBatches(
      Supplier<@Nullable CellWalk> walks,
      TableSchema schema,
      List<Column> columns,
      long rowLimit,
      long cellGoal) {
    this.walks = walks;
    this.schema = schema;
    this.columns = columns;
    this.rowsLeft = rowLimit;
    this.maxCells = (int) Math.max(1, Math.min(Batch.MAX_ROWS, cellGoal));
    this.keys = new VectorBuilder[schema.key().size()];
    boolean anyValue = false;
    for (Column column : columns) {
      int part = schema.keyIndex(column);
      if (part >= 0) {
        keys[part] = VectorBuilder.of(schema.key().get(part).column().type(), 4);
      }
      anyValue |= Cells.isValue(column);
    }
    this.wantsValues = anyValue;
  }

  @Override
  public void open(int piece) {}

  @Override
  public @Nullable Batch next() {
    clear();
    int count = 0;
    while (count < maxCells && !isFull() && (versionsLeft > 0 || nextCell())) {
      add(count++);
    }
    maxCells = Math.min(Batch.MAX_ROWS, maxCells * GROWTH);
    int size = count;
    return size == 0 ? null : Batch.lazy(columns.size(), size, index -> vector(index, size));
  }

  private boolean isFull() {
    return values.nextValue().size() + qualifiers.nextValue().size() > MAX_BYTES;
  }

  private void clear() {
    for (VectorBuilder part : keys) {
      if (part != null) {
        part.truncate(0);
      }
    }
    qualifiers.truncate(0);
    timestamps.truncate(0);
    values.truncate(0);
    types.truncate(0);
    rowCount = 0;
    rowInBatch = false;
  }

  private boolean nextCell() {
    while (true) {
      if (inRow) {
        family = requireNonNull(walk).nextCell();
        if (family >= 0) {
          rowsLeft -= rowCounted ? 0 : 1;
          rowCounted = true;
          versionsLeft = walk.families.get(family).versionCount();
          return true;
        }
      }
      rowCounted = false;
      rowInBatch = false;
      inRow = rowsLeft > 0 && walk != null && walk.nextRow();
      if (!inRow) {
        CellWalk next = rowsLeft > 0 ? walks.get() : null;
        if (next == null) {
          rowsLeft = 0;
          return false;
        }
        walk = next;
      }
    }
  }

  private void add(int cell) {
    CellWalk source = requireNonNull(walk);
    for (int part = 0; !rowInBatch && part < keys.length; part++) {
      if (keys[part] != null) {
        source.appendKeyPart(part, keys[part]);
      }
    }
    rowCount += rowInBatch ? 0 : 1;
    rowInBatch = true;
    if (cell == rowOfCell.length) {
      rowOfCell = Arrays.copyOf(rowOfCell, GROWTH * cell);
      familyOfCell = Arrays.copyOf(familyOfCell, GROWTH * cell);
    }
    rowOfCell[cell] = rowCount - 1;
    familyOfCell[cell] = family;
    FamilyCells cells = source.families.get(family);
    int version = source.reverse ? versionsLeft - 1 : cells.versionCount() - versionsLeft;
    versionsLeft--;
    cells.appendQualifier(qualifiers);
    timestamps.append(cells.timestamp(version));
    if (wantsValues) {
      cells.appendValue(version, values, types);
    }
  }

  private Vector vector(int index, int size) {
    Column column = columns.get(index);
    int id = column.id();
    if (id == Cells.FAMILY.id()) {
      return spread(familyNames(), familyOfCell, size);
    } else if (id == Cells.QUALIFIER.id() || id == Cells.QUALIFIER_BYTES.id()) {
      return qualifiers.vector();
    } else if (id == Cells.TIMESTAMP.id()) {
      return timestamps.vector();
    } else if (id == Cells.VALUE.id() && schema.options().raw()) {
      return values.vector();
    } else if (Cells.isValue(column)) {
      return StoredCells.show(id, values.vector(), types.vector().values(), size);
    }
    int part = schema.keyIndex(column);
    if (part < 0) {
      throw Cells.noColumn(schema.name(), column);
    }
    return spread(requireNonNull(keys[part]).vector(), rowOfCell, size);
  }

  private Vector familyNames() {
    if (familyNames == null) {
      BytesVectorBuilder names = new BytesVectorBuilder(2);
      requireNonNull(walk).families.forEach(each -> names.appendValue(DataType.VARCHAR, each.name));
      familyNames = names.vector();
    }
    return familyNames;
  }

  /** For each cell, the value at its index. Bytes are not copied. */
  private static Vector spread(Vector source, int[] indexes, int size) {
    if (source instanceof BytesVector bytes && bytes.nulls() == null) {
      return new BytesVector(bytes.data(), bytes.offsets(), bytes.entryCount(), indexes, null);
    }
    VectorBuilder out =
        source instanceof BytesVector ? new BytesVectorBuilder(size) : new LongVectorBuilder(size);
    out.append(source, indexes, size);
    return out.vector();
  }
}
