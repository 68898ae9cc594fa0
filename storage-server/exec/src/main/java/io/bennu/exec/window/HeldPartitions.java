package io.bennu.exec.window;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.run.Run;
import java.util.Arrays;

/** Whole partitions in memory. */
final class HeldPartitions implements Partitions {
  private final Run run;
  private final Batch rows;
  private final int orderColumn;

  /** The first row of each partition, and last the number of rows. */
  private final int[] starts;

  /** Likewise for the groups of peers. */
  private final int[] groupStarts;

  private final int[] groupOfRow;

  /** The partition's keys are the columns between the two, and the order's are the rest. */
  HeldPartitions(Run run, Batch rows, int partitionColumn, int orderColumn) {
    this.run = run;
    this.rows = rows;
    this.orderColumn = orderColumn;
    int size = rows.size();
    int[] partitions = new int[size + 1];
    int partitionCount = 0;
    int groupCount = 0;
    groupStarts = new int[size + 1];
    groupOfRow = new int[size];
    boolean[] changed = new boolean[size];
    changed[0] = true;
    Changes.flag(rows, partitionColumn, orderColumn, changed);
    for (int row = 0; row < size; row++) {
      partitions[partitionCount] = row;
      partitionCount += changed[row] ? 1 : 0;
    }
    Changes.flag(rows, orderColumn, rows.width(), changed);
    for (int row = 0; row < size; row++) {
      groupStarts[groupCount] = row;
      groupCount += changed[row] ? 1 : 0;
      groupOfRow[row] = groupCount - 1;
    }
    partitions[partitionCount] = size;
    groupStarts[groupCount] = size;
    starts = Arrays.copyOf(partitions, partitionCount + 1);
  }

  @Override
  public Run run() {
    return run;
  }

  @Override
  public Batch rows() {
    return rows;
  }

  @Override
  public void forEach(Action action) {
    for (int i = 0; i + 1 < starts.length; i++) {
      action.accept(starts[i], starts[i + 1], starts[i], starts[i + 1]);
    }
  }

  @Override
  public Partitions withStart() {
    return this;
  }

  @Override
  public Vector orderKeys(int row) {
    return rows.column(orderColumn);
  }

  @Override
  public int orderKeyPosition(int row) {
    return row;
  }

  @Override
  public int group(int row) {
    return groupOfRow[row];
  }

  @Override
  public int groupStart(int group) {
    return groupStarts[group];
  }
}
