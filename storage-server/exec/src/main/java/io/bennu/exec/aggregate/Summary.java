package io.bennu.exec.aggregate;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;

/** An aggregate of one value, whose state for a group is small and can be added to another's. */
abstract class Summary extends Accumulator {
  @Override
  final void add(GroupedRows rows, Batch inputs) {
    rows.addTo(this, CompiledCall.value(inputs));
  }

  /** Adds the values at {@code positions[from .. to)}, at least one, to one group. */
  abstract void addRun(int group, Vector values, int[] positions, int from, int to);

  /** Adds the value at each position to the group at the same position. */
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    for (int row = 0; row < count; row++) {
      addRun(groups[positions[row]], values, positions, row, row + 1);
    }
  }

  /** Adds a group of another of the same class, or another group of this one, to a group. */
  abstract void combine(int group, Summary other, int otherGroup);

  @Override
  final void absorb(Accumulator other, int[] groupHere) {
    for (int group = 0; group < groupHere.length; group++) {
      combine(groupHere[group], (Summary) other, group);
    }
  }
}
