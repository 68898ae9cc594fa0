package io.bennu.engine.block;

import static io.bennu.engine.block.ChangeList.NONE;

/** Those of some rows that one list had changed by a commit, for an {@link Overlay}. */
final class ChangedRows {
  final ChangeList list;
  private final long commit;

  /** Of each such row, its index among the rows and its last change by the commit. */
  final int[] indexes;

  final int[] lasts;
  int count;

  ChangedRows(Rows rows, ChangeList list, long commit) {
    this.list = list;
    this.commit = commit;
    int most = rows.numbers() == null ? touched(rows.from(), rows.count()) : rows.count();
    this.indexes = new int[most];
    this.lasts = new int[most];
    if (rows.numbers() == null) {
      addBetween(rows.from(), rows.from() + rows.count());
    } else {
      for (int index = 0; index < rows.count(); index++) {
        add(index, rows.row(index));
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

  private void addBetween(int from, int end) {
    for (int word = from / Long.SIZE; word * Long.SIZE < end; word++) {
      for (long bits = list.changedRows(word); bits != 0; bits &= bits - 1) {
        int row = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        if (row >= from && row < end) {
          add(row - from, row);
        }
      }
    }
  }

  private void add(int index, int row) {
    int last = list.last(row);
    while (last != NONE && !Change.isCommittedBy(list.data(), list.start(last), commit)) {
      last = list.previous(last);
    }
    if (last != NONE) {
      indexes[count] = index;
      lasts[count++] = last;
    }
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
