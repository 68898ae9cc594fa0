package io.bennu.exec.window;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.run.Run;
import java.util.Arrays;

/** Whole partitions in the window's order, and where each one and each group of peers starts. */
final class Partitions {
  private final Run run;
  private final Batch rows;
  private final int orderColumn;

  /** The first row of each partition, and last the number of rows. */
  private final int[] starts;

  /** Likewise for the groups of peers. */
  private final int[] groupStarts;

  private final int[] groupOfRow;

  /** Something to do for each partition. */
  interface Action {
    void accept(int start, int end);
  }

  /** The partition's keys are the columns between the two, and the order's are the rest. */
  Partitions(Run run, Batch rows, int partitionColumn, int orderColumn) {
    this.run = run;
    this.rows = rows;
    this.orderColumn = orderColumn;
    int size = rows.size();
    int[] partitions = new int[size + 1];
    int partitionCount = 0;
    int groupCount = 0;
    groupStarts = new int[size + 1];
    groupOfRow = new int[size];
    for (int row = 0; row < size; row++) {
      boolean first = row == 0 || !continues(rows, row, partitionColumn, orderColumn);
      if (first) {
        partitions[partitionCount++] = row;
      }
      if (first || !continues(rows, row, orderColumn, rows.width())) {
        groupStarts[groupCount++] = row;
      }
      groupOfRow[row] = groupCount - 1;
    }
    partitions[partitionCount] = size;
    groupStarts[groupCount] = size;
    starts = Arrays.copyOf(partitions, partitionCount + 1);
  }

  /** Whether a row equals the one before it in some columns. */
  static boolean continues(Batch rows, int row, int fromColumn, int toColumn) {
    for (int column = fromColumn; column < toColumn; column++) {
      if (!Vectors.same(rows.column(column), row - 1, rows.column(column), row)) {
        return false;
      }
    }
    return true;
  }

  Run run() {
    return run;
  }

  Batch rows() {
    return rows;
  }

  int size() {
    return rows.size();
  }

  Vector firstOrderKey() {
    return rows.column(orderColumn);
  }

  void forEach(Action action) {
    for (int i = 0; i + 1 < starts.length; i++) {
      action.accept(starts[i], starts[i + 1]);
    }
  }

  /** Groups of peers are numbered through all of the partitions. */
  int group(int row) {
    return groupOfRow[row];
  }

  int groupStart(int group) {
    return groupStarts[group];
  }

  int firstPeer(int row) {
    return groupStarts[groupOfRow[row]];
  }

  int afterPeers(int row) {
    return groupStarts[groupOfRow[row] + 1];
  }
}
