package io.bennu.exec.aggregate;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Runs;
import org.jspecify.annotations.Nullable;

/**
 * A batch's rows with their groups. A run of one group can be added up in registers, so rows of a
 * few groups are put into runs.
 */
final class GroupedRows {
  private static final int FEW_GROUPS = 32;

  private final Runs runs = new Runs();
  private int[] positions = Buffers.NO_INTS;
  private int count;
  private int piece;
  private int @Nullable [] groups;

  /** The row after each run's last, and how many runs there are; 0 if the rows are in none. */
  private int[] runEnds = Buffers.NO_INTS;

  private int runCount;
  private int[] byGroup = Buffers.NO_INTS;

  /** The groups are by position; null puts every row in group 0. */
  void set(Batch rows, int @Nullable [] groupIds, int fromPiece) {
    positions = Batches.positions(rows);
    count = rows.rowCount();
    piece = fromPiece;
    groups = groupIds;
    runCount = groupIds != null && runs.find(rows, groupIds) ? runs.count() : 0;
    runEnds = Buffers.fit(runEnds, runCount);
    for (int run = 0; run < runCount; run++) {
      runEnds[run] = runs.rowEnd(run);
    }
  }

  /** Puts the rows into runs if their groups, with ids below a count, are few. */
  void gatherRuns(int groupCount) {
    int[] ids = groups;
    if (ids == null || runCount > 0 || groupCount > Math.min(FEW_GROUPS, count / FEW_GROUPS)) {
      return;
    }
    // Each group fills a stretch of its own, which is then moved up to the one before.
    byGroup = Buffers.fit(byGroup, groupCount * count);
    runEnds = Buffers.fit(runEnds, groupCount);
    int[] ends = runEnds;
    int[] gathered = byGroup;
    for (int group = 0; group < groupCount; group++) {
      ends[group] = group * count;
    }
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      gathered[ends[ids[position]]++] = position;
    }
    for (int group = 0, end = 0; group < groupCount; group++) {
      int length = ends[group] - group * count;
      if (length > 0) {
        System.arraycopy(gathered, group * count, gathered, end, length);
        end += length;
        ends[runCount++] = end;
      }
    }
    positions = gathered;
  }

  int piece() {
    return piece;
  }

  int groupAt(int position) {
    return groups == null ? 0 : groups[position];
  }

  void addTo(Summary state, Vector values) {
    if (groups == null) {
      state.addRun(0, values, positions, 0, count);
    } else if (runCount == 0) {
      state.addEach(groups, values, positions, count);
    } else {
      for (int run = 0, from = 0; run < runCount; from = runEnds[run++]) {
        state.addRun(groups[positions[from]], values, positions, from, runEnds[run]);
      }
    }
  }
}
