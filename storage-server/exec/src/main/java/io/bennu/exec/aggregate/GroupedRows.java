package io.bennu.exec.aggregate;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Runs;
import org.jspecify.annotations.Nullable;

/** A batch's rows with their groups. A long run of one group can be added up in registers. */
final class GroupedRows {
  private final Runs runs = new Runs();
  private int[] positions = Buffers.NO_INTS;
  private int count;
  private int piece;
  private int @Nullable [] groups;
  private boolean inRuns;

  /** The groups are by position; null puts every row in group 0. */
  void set(Batch rows, int @Nullable [] groupIds, int fromPiece) {
    piece = fromPiece;
    positions = Batches.positions(rows);
    count = rows.rowCount();
    groups = groupIds;
    inRuns = groupIds != null && runs.find(rows, groupIds);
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
    } else if (inRuns) {
      for (int run = 0; run < runs.count(); run++) {
        int from = run == 0 ? 0 : runs.rowEnd(run - 1);
        state.addRun(groups[positions[from]], values, positions, from, runs.rowEnd(run));
      }
    } else {
      state.addEach(groups, values, positions, count);
    }
  }
}
