package io.bennu.engine.block;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the changes in a {@link ChangeList} at which a read of the past starts. */
final class DateSearch {
  /** About how many changes can be passed in order for the cost of following one link. */
  private static final int PASS_STEPS_PER_LINK = 4;

  private DateSearch() {}

  /**
   * For each of {@code rowCount} rows from {@code firstRow} on, an index from which a walk back
   * meets all its changes up to the timestamp. It finds them in one pass back from that time, and
   * returns null where walking from {@link ChangeList#last} is as quick.
   */
  static int @Nullable [] lastUpTo(
      ChangeList list, long timestamp, int firstRow, int rowCount, int blockRows) {
    int total = list.count();
    if (total == 0 || !list.isInDateOrder() || list.timestamp(total - 1) <= timestamp) {
      return null;
    }
    int early = 0;
    for (int late = total; early < late; ) {
      int middle = (early + late) >>> 1;
      if (list.timestamp(middle) <= timestamp) {
        early = middle + 1;
      } else {
        late = middle;
      }
    }
    long spared = (long) (total - early) * rowCount / blockRows;
    if (spared <= rowCount) {
      return null;
    }
    int[] found = new int[rowCount];
    Arrays.fill(found, ChangeList.NONE);
    int missing = rowCount;
    int stop = (int) Math.max(0, early - PASS_STEPS_PER_LINK * spared);
    for (int index = early - 1; index >= stop && missing > 0; index--) {
      int at = list.row(index) - firstRow;
      if (at >= 0 && at < rowCount && found[at] == ChangeList.NONE) {
        found[at] = index;
        missing--;
      }
    }
    for (int at = 0; stop > 0 && missing > 0 && at < rowCount; at++) {
      found[at] = found[at] == ChangeList.NONE ? list.last(firstRow + at) : found[at];
    }
    return found;
  }

  /**
   * In a list that is sorted by row and timestamp, the first change of a row that is dated after
   * the timestamp, or else the row's last change, whose index is given.
   */
  static int firstDatedAfter(ChangeList list, int last, long timestamp) {
    int row = list.row(last);
    int late = last;
    int early = last - 1;
    for (int step = 2; early >= 0 && isDatedAfter(list, early, row, timestamp); step *= 2) {
      late = early;
      early = Math.max(-1, early - step);
    }
    while (late - early > 1) {
      int middle = (early + late) >>> 1;
      if (isDatedAfter(list, middle, row, timestamp)) {
        late = middle;
      } else {
        early = middle;
      }
    }
    return late;
  }

  private static boolean isDatedAfter(ChangeList list, int index, int row, long timestamp) {
    return list.row(index) == row && list.timestamp(index) > timestamp;
  }
}
