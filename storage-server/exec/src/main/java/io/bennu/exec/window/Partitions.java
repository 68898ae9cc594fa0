package io.bennu.exec.window;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.run.Run;

/**
 * Rows in the window's order, with the bounds of their partitions and of their groups of peers.
 * Rows are numbered from the first of {@link #rows}. A partition that is larger than memory reaches
 * beyond those at either end, and so has rows with negative numbers.
 */
interface Partitions {
  /** Something to do for each partition. */
  interface Action {
    /**
     * Of the rows from {@code start} up to {@code end}, those from {@code from} up to {@code to}
     * are here.
     */
    void accept(int start, int end, int from, int to);
  }

  Run run();

  /** Without a selection. */
  Batch rows();

  default int size() {
    return rows().size();
  }

  void forEach(Action action);

  /** These rows, or if their partition starts before them, its first. */
  Partitions withStart();

  /** The vector that holds the first order key of a row. */
  Vector orderKeys(int row);

  int orderKeyPosition(int row);

  /** Groups of peers are numbered through all of the partitions. */
  int group(int row);

  /** For the group after the last, the end of the rows. */
  int groupStart(int group);

  default int firstPeer(int row) {
    return groupStart(group(row));
  }

  default int afterPeers(int row) {
    return groupStart(group(row) + 1);
  }
}
