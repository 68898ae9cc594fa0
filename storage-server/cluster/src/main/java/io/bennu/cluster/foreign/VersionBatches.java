package io.bennu.cluster.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.catalog.Column;
import io.bennu.api.cell.Cells;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedKeys;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.cluster.base.Cell;
import io.bennu.exec.batch.Batches;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns a foreign table's cells into batches with a row for each version, as {@link Cells} has. */
final class VersionBatches implements TableScan.PieceReader {
  private static final int GROWTH = 4;
  private static final int CELL_OVERHEAD = 96;
  private static final int MAX_TURNED_MEGABYTES = 64;

  private final PieceCells cells;
  private final CellChoice choice;
  private final Predicate<Cell> test;
  private final List<Column> columns;
  private final boolean turnsRows;
  private final List<Cell> batch = new ArrayList<>();
  private final Deque<Cell> turned = new ArrayDeque<>();
  private long rowsLeft;
  private int maxCells;

  /** The last that was given of the current row, and how many versions of it. */
  private @Nullable Cell last;

  private int versions;

  /**
   * @param turnsRows whether each row's cells come last first, which HBase cannot do
   * @param rowLimit for all the pieces that it reads
   */
  VersionBatches(
      PieceCells cells,
      CellChoice choice,
      List<Column> columns,
      boolean turnsRows,
      long rowLimit,
      long cellGoal) {
    this.cells = cells;
    this.choice = choice;
    this.test = choice.newTest();
    this.columns = columns;
    this.turnsRows = turnsRows;
    this.rowsLeft = rowLimit;
    this.maxCells = (int) Math.max(1, Math.min(Batch.MAX_ROWS, cellGoal));
  }

  @Override
  public void open(int piece) {
    cells.open(piece);
    turned.clear();
  }

  @Override
  public @Nullable Batch next() {
    batch.clear();
    for (long bytes = 0; batch.size() < maxCells && bytes < Batches.MAX_BYTES; ) {
      Cell cell = nextCell();
      if (cell == null) {
        break;
      }
      batch.add(cell);
      bytes += cell.row().length + size(cell);
    }
    maxCells = Math.min(Batch.MAX_ROWS, maxCells * GROWTH);
    return batch.isEmpty() ? null : Batch.lazy(columns.size(), batch.size(), this::vector);
  }

  private @Nullable Cell nextCell() {
    while (true) {
      Cell cell = turnsRows ? turned.poll() : nextInRow();
      if (cell != null || rowsLeft <= 0 || !cells.nextRow()) {
        return cell;
      }
      last = null;
      if (turnsRows) {
        turnRow();
      }
    }
  }

  private @Nullable Cell nextInRow() {
    for (Cell cell = cells.nextCell(); cell != null; cell = cells.nextCell()) {
      if (test.test(cell)) {
        boolean older = last != null
            && last.family().equals(cell.family())
            && Arrays.equals(last.qualifier(), cell.qualifier());
        rowsLeft -= last == null ? 1 : 0;
        versions = older ? versions + 1 : 1;
        last = cell;
        if (versions <= choice.filter.versions()) {
          return cell;
        }
      }
    }
    return null;
  }

  private void turnRow() {
    long bytes = 0;
    for (Cell cell = nextInRow(); cell != null; cell = nextInRow()) {
      turned.push(cell);
      bytes += size(cell) + CELL_OVERHEAD;
      if (bytes > MAX_TURNED_MEGABYTES << 20) {
        throw SqlError.LIMIT_EXCEEDED.with(
            "The cells of the row %s of %s take over %d MB, too much to read backwards. Read them in ascending order, or narrow the qualifiers."
                .formatted(MappedKeys.describe(cell.row()), choice.table, MAX_TURNED_MEGABYTES));
      }
    }
  }

  private static long size(Cell cell) {
    return (long) cell.qualifier().length + cell.value().length;
  }

  private Vector vector(int index) {
    Column column = columns.get(index);
    int id = column.id();
    if (id == Cells.FAMILY.id()) {
      return bytes(cell -> cell.family().getBytes(UTF_8));
    } else if (id == Cells.QUALIFIER.id() || id == Cells.QUALIFIER_BYTES.id()) {
      return bytes(Cell::qualifier);
    } else if (id == Cells.TIMESTAMP.id()) {
      return new LongVector(batch.stream().mapToLong(Cell::timestamp).toArray(), null);
    } else if (id == Cells.VALUE.id()) {
      return bytes(Cell::value);
    } else if (Cells.isValue(column)) {
      long[] types = new long[batch.size()];
      Arrays.fill(types, StoredCells.UNTYPED);
      return StoredCells.show(id, bytes(Cell::value), types, types.length);
    } else if (!column.isKey()) {
      throw Cells.noColumn(choice.table, column);
    }
    return bytes(Cell::row);
  }

  private BytesVector bytes(Function<Cell, byte[]> part) {
    BytesVectorBuilder out = new BytesVectorBuilder(batch.size());
    for (Cell cell : batch) {
      byte[] bytes = part.apply(cell);
      out.append(bytes, 0, bytes.length);
    }
    return out.vector();
  }
}
