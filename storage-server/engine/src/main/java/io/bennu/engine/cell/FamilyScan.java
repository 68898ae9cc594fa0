package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.Bytes;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import org.jspecify.annotations.Nullable;

/** An ordered scan of one companion, taken a row's cells at a time. */
final class FamilyScan {
  static final int ROW = 0;
  static final int QUALIFIER = 1;
  static final int TIMESTAMP = 2;
  static final int VALUE = 3;

  private final TableScan scan;
  private final TableScan.PieceReader reader;
  private int nextPiece;
  private @Nullable Batch cells;
  private BytesVector rows = new BytesVectorBuilder(0).vector();
  private int @Nullable [] selection;
  private int count;
  private int taken;

  /** Where the key of the next cell's row lies in {@link #rows}. */
  private int rowStart;

  private int rowEnd;

  /** Its columns are those that the constants name. */
  FamilyScan(TableScan scan) {
    this.scan = scan;
    this.reader = scan.newReader();
  }

  /** Reads the next batch if this one is used up. Returns false if no cell is left. */
  boolean fill() {
    while (taken == count) {
      Batch next = cells == null ? null : reader.next();
      if (next == null) {
        if (nextPiece == scan.pieceCount()) {
          return false;
        }
        reader.open(nextPiece++);
        next = reader.next();
      }
      cells = next;
      if (next != null && next.rowCount() > 0) {
        rows = (BytesVector) next.column(ROW);
        selection = next.selection();
        count = next.rowCount();
        taken = 0;
        skip(0);
      }
    }
    return true;
  }

  Batch cells() {
    return requireNonNull(cells);
  }

  /** How many cells of the batch have not been taken. */
  int left() {
    return count - taken;
  }

  /** The position in the batch of the cell so far after the next. */
  int position(int ahead) {
    return selection == null ? taken + ahead : selection[taken + ahead];
  }

  /** Orders two families by the rows of their next cells. */
  int compareRow(FamilyScan other) {
    return compareRow(other.rows.data(), other.rowStart, other.rowEnd);
  }

  int compareRow(byte[] key, int from, int to) {
    return Bytes.compare(rows.data(), rowStart, rowEnd, key, from, to);
  }

  void appendRow(BytesVectorBuilder out) {
    out.append(rows.data(), rowStart, rowEnd);
  }

  /** How many of the batch's cells from the next on are in its row, up to a limit. */
  int cellsInRow(int limit) {
    int[] offsets = rows.offsets();
    int same = 1;
    for (int most = Math.min(limit, left()); same < most; same++) {
      int entry = rows.entry(position(same));
      int start = offsets[entry];
      int end = offsets[entry + 1];
      if ((start != rowStart || end != rowEnd) && compareRow(rows.data(), start, end) != 0) {
        break;
      }
    }
    return same;
  }

  void skip(int cellCount) {
    taken += cellCount;
    if (taken < count) {
      rowStart = rows.start(position(0));
      rowEnd = rows.end(position(0));
    }
  }
}
