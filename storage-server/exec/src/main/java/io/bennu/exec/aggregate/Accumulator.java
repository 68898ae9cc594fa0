package io.bennu.exec.aggregate;

import io.bennu.api.vector.Vector;

/** The state of one aggregate function for every group, in arrays by group id. */
abstract class Accumulator {
  private int capacity;

  /** Makes room for the groups with ids below {@code groups}. */
  final void ensure(int groups) {
    if (groups > capacity) {
      capacity = Math.max(groups, capacity + capacity / 2);
      grow(capacity);
    }
  }

  abstract void grow(int groups);

  /** Adds the values at {@code positions[from .. to)}, at least one, to one group. */
  abstract void addRun(int group, Vector values, int[] positions, int from, int to);

  /** Adds the value at each position to the group at the same position. */
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    for (int row = 0; row < count; row++) {
      addRun(groups[positions[row]], values, positions, row, row + 1);
    }
  }

  /** Adds the state of another of the same class, whose group g is {@code groupHere[g]}. */
  abstract void absorb(Accumulator other, int[] groupHere);

  /** Called once, after the last value. */
  void complete() {}

  /** The results of the groups from {@code from} up to {@code to}. Any thread may ask. */
  abstract Vector results(int from, int to);

  abstract long byteSize();
}
