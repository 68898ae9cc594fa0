package io.bennu.exec.aggregate;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Vectors;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps one value for each group: the MIN or MAX of bytes, or the SINGLE_VALUE of any type. */
final class KeptValue extends Summary {
  private static final int VECTOR_BYTES = 96;

  private final DataType type;
  private final AggregateCall.Kind kind;

  /** Vectors of one position. */
  private @Nullable Vector[] kept = {};

  private long valueBytes;

  KeptValue(DataType type, AggregateCall.Kind kind) {
    this.type = type;
    this.kind = kind;
  }

  @Override
  void grow(int groups) {
    kept = Arrays.copyOf(kept, groups);
  }

  @Override
  void addRun(int group, Vector values, int[] positions, int from, int to) {
    int best = positions[from];
    for (int row = from + 1; row < to; row++) {
      if (beats(values, positions[row], values, best)) {
        best = positions[row];
      }
    }
    offer(group, values, best);
  }

  private boolean beats(Vector values, int position, Vector held, int heldPosition) {
    if (kind == AggregateCall.Kind.SINGLE_VALUE) {
      throw SqlError.moreThanOneRow();
    }
    int order = Vectors.compare(values, position, held, heldPosition);
    return kind == AggregateCall.Kind.MAX ? order > 0 : order < 0;
  }

  private void offer(int group, Vector values, int position) {
    Vector held = kept[group];
    if (held == null || beats(values, position, held, 0)) {
      VectorBuilder copy = VectorBuilder.of(type, 1);
      copy.append(values, position);
      Vector value = copy.vector();
      valueBytes += sizeOf(value) - (held == null ? 0 : sizeOf(held));
      kept[group] = value;
    }
  }

  private static long sizeOf(Vector value) {
    return VECTOR_BYTES + (value instanceof BytesVector bytes ? bytes.data().length : 0L);
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    Vector value = ((KeptValue) other).kept[otherGroup];
    if (value != null) {
      offer(group, value, 0);
    }
  }

  @Override
  Vector results(int from, int to) {
    VectorBuilder results = VectorBuilder.of(type, to - from);
    for (int group = from; group < to; group++) {
      Vector value = kept[group];
      if (value == null) {
        results.appendNull();
      } else {
        results.append(value, 0);
      }
    }
    return results.vector();
  }

  @Override
  long byteSize() {
    return valueBytes + (long) Long.BYTES * kept.length;
  }
}
