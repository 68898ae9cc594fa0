package io.bennu.exec.aggregate;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;

/** COUNT. */
final class Count extends PortableSummary {
  private long[] counts = Buffers.NO_LONGS;

  @Override
  void grow(int groups) {
    counts = Arrays.copyOf(counts, groups);
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    counts[group] += to - from;
  }

  @Override
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    each(counts, groups, positions, count);
  }

  /** Adds one to the count of the group at each position. */
  static void each(long[] counts, int[] groups, int[] positions, int count) {
    if (positions == Batches.inOrder()) {
      for (int position = 0; position < count; position++) {
        counts[groups[position]]++;
      }
      return;
    }
    for (int row = 0; row < count; row++) {
      counts[groups[positions[row]]]++;
    }
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    counts[group] += ((Count) other).counts[otherGroup];
  }

  @Override
  Vector results(int from, int to) {
    return new LongVector(Arrays.copyOfRange(counts, from, to), null);
  }

  @Override
  long byteSize() {
    return (long) Long.BYTES * counts.length;
  }

  @Override
  void export(int group, ByteWriter out) {
    out.putLong(counts[group]);
  }

  @Override
  void addExported(int group, ByteReader in) {
    counts[group] += in.getLong();
  }
}
