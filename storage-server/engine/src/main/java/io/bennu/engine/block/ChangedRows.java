package io.bennu.engine.block;

import static io.bennu.engine.block.ChangeList.NONE;

/** Those of some rows that one list had changed by a commit, for an {@link Overlay}. */
final class ChangedRows {
  private final ChangeList list;
  private final long commit;

  /** Of each such row, its index among the rows and its last change by the commit. */
  private final int[] indexes;

  private final int[] lasts;
  private int count;

  ChangedRows(Rows rows, ChangeList list, long commit) {
    this.list = list;
    this.commit = commit;
    int most = rows.numbers() == null ? touched(rows.from(), rows.count()) : rows.count();
    this.indexes = new int[most];
    this.lasts = new int[most];
    for (int index = next(rows, list, 0);
        index < rows.count();
        index = next(rows, list, index + 1)) {
      int last = lastBy(list, rows.row(index), commit);
      if (last != NONE) {
        indexes[count] = index;
        lasts[count++] = last;
      }
    }
  }

  /** No fewer than have a change by the commit. */
  private int touched(int from, int rowCount) {
    int touched = 0;
    for (int word = from / Long.SIZE; word * Long.SIZE < from + rowCount; word++) {
      touched += Long.bitCount(list.changedRows(word));
    }
    return touched;
  }

  /** The first index from one on whose row has a change in the list, or at least their count. */
  static int next(Rows rows, ChangeList list, int from) {
    int index = from;
    if (rows.numbers() != null) {
      while (index < rows.count() && !list.touches(rows.row(index))) {
        index++;
      }
      return index;
    }
    while (index < rows.count()) {
      int row = rows.from() + index;
      long bits = list.changedRows(row / Long.SIZE) >>> row;
      if (bits != 0) {
        return index + Long.numberOfTrailingZeros(bits);
      }
      index += Long.SIZE - row % Long.SIZE;
    }
    return index;
  }

  /** A row's last change by a commit, or {@link ChangeList#NONE}. */
  static int lastBy(ChangeList list, int row, long commit) {
    int last = list.last(row);
    while (last != NONE && !Change.isCommittedBy(list.data(), list.start(last), commit)) {
      last = list.previous(last);
    }
    return last;
  }

  /** Sets the values of a column that these changes decide. Returns how many rows it looked at. */
  int overwrite(int columnId, ColumnPatch values) {
    byte[] data = list.data();
    int likely = 0;
    for (int i = 0; i < count; i++) {
      int start = list.start(lasts[i]);
      int cell = Change.findCell(data, start, columnId, likely);
      if (cell < 0) {
        int deciding = list.deciding(lasts[i], columnId, commit);
        if (deciding == NONE) {
          continue;
        }
        start = list.start(deciding);
        cell = Change.findCell(data, start, columnId);
      }
      if (cell < 0) {
        values.setDefault(indexes[i]);
      } else {
        values.set(indexes[i], data, start, cell);
        likely = cell;
      }
    }
    return count;
  }
}
