package io.bennu.exec.batch;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * Cuts a batch into runs of rows with equal values, as rows in key order have, so that work can be
 * done once for each run. The JDK's mismatch search finds their ends many values at a time.
 */
public final class Runs {
  private static final int SHORTEST_AVERAGE = 16;

  /** This many short runs are tried before giving up. */
  private static final int PATIENCE = 4;

  private int count;
  private int[] heads = Buffers.NO_INTS;
  private int[] positionEnds = Buffers.NO_INTS;
  private int[] rowEnds = Buffers.NO_INTS;

  /** Finds runs of equal ids, given by position. False if they are too short to pay. */
  public boolean find(Batch rows, int[] ids) {
    return find(rows, head -> endOfRun(ids, head, rows.size()));
  }

  /** Finds runs that are equal in every column. False if they are too short to pay. */
  public boolean find(Batch rows) {
    return find(rows, head -> {
      int end = rows.size();
      for (int column = 0; column < rows.width(); column++) {
        end = endOfRun(rows.column(column), head, end);
      }
      return end;
    });
  }

  private boolean find(Batch rows, IntUnaryOperator endOfRun) {
    int rowCount = rows.rowCount();
    if (rowCount < SHORTEST_AVERAGE) {
      return false;
    }
    int most = rowCount / SHORTEST_AVERAGE + PATIENCE + 1;
    heads = Buffers.fit(heads, most);
    positionEnds = Buffers.fit(positionEnds, most);
    rowEnds = Buffers.fit(rowEnds, most);
    int[] selection = rows.selection();
    int row = 0;
    for (count = 0; row < rowCount && count <= row / SHORTEST_AVERAGE + PATIENCE; count++) {
      int head = rows.position(row);
      int end = endOfRun.applyAsInt(head);
      row = selection == null
          ? Math.min(end, rowCount)
          : firstOutside(selection, row, rowCount, head, end);
      heads[count] = head;
      positionEnds[count] = end;
      rowEnds[count] = row;
    }
    return row == rowCount;
  }

  private static int firstOutside(int[] selection, int from, int to, int head, int end) {
    for (int row = from; row < to; row++) {
      if (selection[row] < head || selection[row] >= end) {
        return row;
      }
    }
    return to;
  }

  private static int endOfRun(Vector vector, int head, int limit) {
    boolean[] nulls = vector.nulls();
    int end = nulls == null
        ? limit
        : end(Arrays.mismatch(nulls, head, limit - 1, nulls, head + 1, limit), head, limit);
    if (vector instanceof LongVector longs) {
      long[] values = longs.values();
      return end(Arrays.mismatch(values, head, end - 1, values, head + 1, end), head, end);
    }
    int[] codes = ((BytesVector) vector).codes();
    return codes == null ? head + 1 : endOfRun(codes, head, end);
  }

  private static int endOfRun(int[] values, int head, int limit) {
    return end(Arrays.mismatch(values, head, limit - 1, values, head + 1, limit), head, limit);
  }

  private static int end(int mismatch, int head, int limit) {
    return mismatch < 0 ? limit : head + mismatch + 1;
  }

  public int count() {
    return count;
  }

  /** The position of each run's first row. */
  public int[] heads() {
    return heads;
  }

  /** The row after a run's last. */
  public int rowEnd(int run) {
    return rowEnds[run];
  }

  /** Copies the number at each run's head to the positions of its other rows. */
  public void spread(int[] byPosition) {
    for (int run = 0; run < count; run++) {
      Arrays.fill(byPosition, heads[run], positionEnds[run], byPosition[heads[run]]);
    }
  }
}
