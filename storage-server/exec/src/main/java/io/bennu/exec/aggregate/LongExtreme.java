package io.bennu.exec.aggregate;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;

/** MIN and MAX of values stored as longs. MAX is the MIN of the inverted values. */
final class LongExtreme extends PortableSummary {
  private final long invert;
  private long[] least = Buffers.NO_LONGS;
  private boolean[] empty = Buffers.NO_FLAGS;

  LongExtreme(boolean max) {
    invert = max ? -1 : 0;
  }

  @Override
  void grow(int groups) {
    int before = least.length;
    least = Arrays.copyOf(least, groups);
    empty = Arrays.copyOf(empty, groups);
    Arrays.fill(least, before, groups, Long.MAX_VALUE);
    Arrays.fill(empty, before, groups, true);
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    long[] longs = ((LongVector) values).values();
    long best = least[group];
    for (int row = from; row < to; row++) {
      best = Math.min(best, longs[positions[row]] ^ invert);
    }
    add(group, best);
  }

  @Override
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    long[] longs = ((LongVector) values).values();
    for (int row = 0; row < count; row++) {
      add(groups[positions[row]], longs[positions[row]] ^ invert);
    }
  }

  private void add(int group, long value) {
    least[group] = Math.min(least[group], value);
    empty[group] = false;
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    LongExtreme extremes = (LongExtreme) other;
    if (!extremes.empty[otherGroup]) {
      add(group, extremes.least[otherGroup]);
    }
  }

  @Override
  Vector results(int from, int to) {
    long[] values = new long[to - from];
    Arrays.setAll(values, i -> least[from + i] ^ invert);
    return new LongVector(values, Arrays.copyOfRange(empty, from, to));
  }

  @Override
  long byteSize() {
    return (Long.BYTES + 1L) * least.length;
  }

  @Override
  void export(int group, ByteWriter out) {
    if (!empty[group]) {
      out.putLong(least[group]);
    }
  }

  @Override
  void addExported(int group, ByteReader in) {
    if (in.hasMore()) {
      add(group, in.getLong());
    }
  }
}
