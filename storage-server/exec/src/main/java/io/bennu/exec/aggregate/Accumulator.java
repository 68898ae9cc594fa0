package io.bennu.exec.aggregate;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;

/** The state of one aggregate function for every group, by group id. */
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

  /**
   * Adds at least one row.
   *
   * @param inputs the call's {@link CompiledCall#inputs} for those rows
   */
  abstract void add(GroupedRows rows, Batch inputs);

  /** Adds the state of another of the same class, whose group g is {@code groupHere[g]}. */
  abstract void absorb(Accumulator other, int[] groupHere);

  /** Called once, after the last value. */
  void complete() {}

  /** The results of the groups from {@code from} up to {@code to}. Any thread may ask. */
  abstract Vector results(int from, int to);

  abstract long byteSize();
}
