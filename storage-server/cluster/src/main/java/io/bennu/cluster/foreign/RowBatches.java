package io.bennu.cluster.foreign;

import io.bennu.api.catalog.Column;
import io.bennu.api.error.BennuException;
import io.bennu.api.mapping.MappedKeys;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.cluster.base.Cell;
import io.bennu.exec.batch.Batches;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a foreign table's rows into batches, whose columns are decoded when they are asked for. */
final class RowBatches implements TableScan.PieceReader {
  private static final int GROWTH = 4;

  /** @param time of its newest cell */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Row(byte[] key, long time, @Nullable Cell[] slots) {}

  private final PieceCells cells;
  private final RowLayout layout;
  private final List<Row> rows = new ArrayList<>();

  /** By column and position. They are no error in a row that a filter has discarded. */
  private final Map<Integer, Map<Integer, BennuException>> misfits = new HashMap<>();

  private int maxRows;
  private long bytes;

  RowBatches(PieceCells cells, RowLayout layout, long rowGoal) {
    this.cells = cells;
    this.layout = layout;
    this.maxRows = (int) Math.max(1, Math.min(Batch.MAX_ROWS, rowGoal));
  }

  @Override
  public void open(int piece) {
    cells.open(piece);
  }

  @Override
  public @Nullable Batch next() {
    rows.clear();
    misfits.clear();
    bytes = 0;
    while (rows.size() < maxRows && bytes < Batches.MAX_BYTES && cells.nextRow()) {
      addRow();
    }
    maxRows = Math.min(Batch.MAX_ROWS, maxRows * GROWTH);
    return rows.isEmpty()
        ? null
        : Batch.lazy(layout.columns.size(), rows.size(), this::vector).guardedBy(this::requireFit);
  }

  private void addRow() {
    @Nullable Cell[] slots = new Cell[layout.slotCount];
    long time = -1;
    for (Cell cell = cells.nextCell(); cell != null; cell = cells.nextCell()) {
      time = layout.makesRow(cell) ? Math.max(time, cell.timestamp()) : time;
      int slot = layout.slotOf(cell);
      if (slot != RowLayout.NO_SLOT) {
        slots[slot] = cell;
        bytes += cell.value().length;
      }
    }
    if (time >= 0) {
      rows.add(new Row(cells.row(), time, slots));
      bytes += cells.row().length;
    }
  }

  private Vector vector(int index) {
    Column column = layout.columns.get(index);
    int slot = layout.slots[index];
    VectorBuilder out = VectorBuilder.of(column.type(), rows.size());
    for (Row row : rows) {
      Cell cell = slot == RowLayout.NO_SLOT ? null : row.slots[slot];
      if (column.isKey()) {
        ((BytesVectorBuilder) out).append(row.key, 0, row.key.length);
      } else if (slot == RowLayout.NO_SLOT) {
        ((LongVectorBuilder) out).append(row.time);
      } else if (cell == null) {
        out.appendNull();
      } else if (PseudoColumns.isWriteTime(column)) {
        ((LongVectorBuilder) out).append(cell.timestamp());
      } else {
        out.appendValue(column.type(), decode(cell, index, out.size()));
      }
    }
    return out.vector();
  }

  private @Nullable Object decode(Cell cell, int index, int position) {
    Column column = layout.columns.get(index);
    if (cell.value().length == 0 && !mayBeEmpty(column.type())) {
      return null;
    }
    try {
      return PhoenixBytes.decode(column.type(), cell.value());
    } catch (BennuException e) {
      misfits.computeIfAbsent(index, any -> new HashMap<>()).put(position, e);
      return null;
    }
  }

  /** Otherwise no bytes are NULL, which is how Phoenix and others store one. */
  private static boolean mayBeEmpty(DataType type) {
    return type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.VARBINARY;
  }

  private void requireFit(Batch some, int index) {
    Map<Integer, BennuException> byPosition = misfits.isEmpty() ? null : misfits.get(index);
    for (int row = 0; byPosition != null && row < some.rowCount(); row++) {
      BennuException misfit = byPosition.get(some.position(row));
      if (misfit != null) {
        Column column = layout.columns.get(index);
        throw misfit.at("Column %s.%s of %s, in the row %s"
            .formatted(
                column.family(),
                column.name(),
                layout.table.name(),
                MappedKeys.describe(rows.get(some.position(row)).key)));
      }
    }
  }
}
