package io.bennu.exec.aggregate;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import org.jspecify.annotations.Nullable;

/**
 * A batch's rows with their groups. Rows in key order come in long runs of one group, and a run can
 * be added up in registers.
 */
final class GroupedRows {
  private static final int SHORTEST_AVERAGE_RUN = 16;

  private int[] positions = Buffers.NO_INTS;
  private int count;
  private int @Nullable [] groups;
  private int[] runEnds = Buffers.NO_INTS;

  /** 0 if the runs are too short to pay. */
  private int runCount;

  /** The groups are by position; null puts every row in group 0. */
  void set(Batch rows, int @Nullable [] groupIds) {
    positions = Batches.positions(rows);
    count = rows.rowCount();
    groups = groupIds;
    runCount = 0;
    if (groupIds == null) {
      return;
    }
    int maxRuns = count / SHORTEST_AVERAGE_RUN;
    runEnds = Buffers.fit(runEnds, maxRuns);
    int row = 0;
    while (row < count && runCount < maxRuns) {
      row = endOfRun(groupIds, row);
      runEnds[runCount++] = row;
    }
    runCount = row == count ? runCount : 0;
  }

  private int endOfRun(int[] groupIds, int from) {
    int group = groupIds[positions[from]];
    for (int row = from + 1; row < count; row++) {
      if (groupIds[positions[row]] != group) {
        return row;
      }
    }
    return count;
  }

  void addTo(Accumulator state, Vector values) {
    if (groups == null) {
      state.addRun(0, values, positions, 0, count);
    } else if (runCount == 0) {
      state.addEach(groups, values, positions, count);
    } else {
      for (int run = 0; run < runCount; run++) {
        int from = run == 0 ? 0 : runEnds[run - 1];
        state.addRun(groups[positions[from]], values, positions, from, runEnds[run]);
      }
    }
  }
}
