package io.bennu.exec.aggregate;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** MIN and MAX of values stored as bytes. Their first eight bytes rule most of them out. */
final class BytesExtreme extends PortableSummary {
  private static final int ARRAY_BYTES = 24;

  private final boolean max;
  private byte[] @Nullable [] kept = {};

  /** For each group, the {@link #rank} of its value, or the worst rank. */
  private long[] ranks = Buffers.NO_LONGS;

  private long valueBytes;

  BytesExtreme(boolean max) {
    this.max = max;
  }

  @Override
  void grow(int groups) {
    int before = kept.length;
    kept = Arrays.copyOf(kept, groups);
    ranks = Arrays.copyOf(ranks, groups);
    Arrays.fill(ranks, before, groups, Long.MAX_VALUE);
  }

  /** A value with a greater rank than another cannot take its place. */
  private long rank(byte[] data, int from, int to) {
    return Bytes.prefix(data, from, to) ^ (max ? -1 : 0);
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    BytesVector bytes = (BytesVector) values;
    byte[] data = bytes.data();
    int[] offsets = bytes.offsets();
    int best = bytes.entry(positions[from]);
    long bestRank = Math.min(ranks[group], rank(data, offsets[best], offsets[best + 1]));
    for (int row = from + 1; row < to; row++) {
      int entry = bytes.entry(positions[row]);
      long rank = rank(data, offsets[entry], offsets[entry + 1]);
      if (rank <= bestRank
          && entry != best
          && beats(Bytes.compare(
              data, offsets[entry], offsets[entry + 1], data, offsets[best], offsets[best + 1]))) {
        best = entry;
        bestRank = rank;
      }
    }
    offer(group, data, offsets[best], offsets[best + 1]);
  }

  @Override
  void addEach(int[] groups, Vector values, int[] positions, int count) {
    BytesVector bytes = (BytesVector) values;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      offer(groups[position], bytes.data(), bytes.start(position), bytes.end(position));
    }
  }

  private boolean beats(int order) {
    return max ? order > 0 : order < 0;
  }

  private void offer(int group, byte[] data, int from, int to) {
    long rank = rank(data, from, to);
    if (rank > ranks[group]) {
      return;
    }
    byte[] held = kept[group];
    if (held == null || beats(Bytes.compare(data, from, to, held, 0, held.length))) {
      kept[group] = Arrays.copyOfRange(data, from, to);
      ranks[group] = rank;
      valueBytes += to - from - (held == null ? -ARRAY_BYTES : held.length);
    }
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    byte[] value = ((BytesExtreme) other).kept[otherGroup];
    if (value != null) {
      offer(group, value, 0, value.length);
    }
  }

  @Override
  Vector results(int from, int to) {
    BytesVectorBuilder results = new BytesVectorBuilder(to - from);
    for (int group = from; group < to; group++) {
      byte[] value = kept[group];
      if (value == null) {
        results.appendNull();
      } else {
        results.append(value, 0, value.length);
      }
    }
    return results.vector();
  }

  @Override
  long byteSize() {
    return valueBytes + 2L * Long.BYTES * kept.length;
  }

  @Override
  void export(int group, ByteWriter out) {
    byte[] value = kept[group];
    if (value != null) {
      out.putBytes(value);
    }
  }

  @Override
  void addExported(int group, ByteReader in) {
    if (in.hasMore()) {
      offer(group, in.array(), in.skip(in.getCount()), in.position());
    }
  }
}
