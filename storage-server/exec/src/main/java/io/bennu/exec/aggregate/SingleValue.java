package io.bennu.exec.aggregate;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;

/** SINGLE_VALUE: the value in each group's only row. */
final class SingleValue extends Summary {
  private final DataType type;
  private final VectorBuilder values;

  /** For each group, one more than the position of its value, or 0. */
  private int[] places = Buffers.NO_INTS;

  SingleValue(DataType type) {
    this.type = type;
    this.values = VectorBuilder.of(type, 1);
  }

  @Override
  void grow(int groups) {
    places = Arrays.copyOf(places, groups);
  }

  @Override
  void addRun(int group, Vector given, int[] positions, int from, int to) {
    for (int row = from; row < to; row++) {
      add(group, given, positions[row]);
    }
  }

  private void add(int group, Vector given, int position) {
    if (places[group] != 0) {
      throw SqlError.moreThanOneRow();
    }
    values.append(given, position);
    places[group] = values.size();
  }

  @Override
  void combine(int group, Summary other, int otherGroup) {
    SingleValue singles = (SingleValue) other;
    if (singles.places[otherGroup] != 0) {
      add(group, singles.values.vector(), singles.places[otherGroup] - 1);
    }
  }

  @Override
  Vector results(int from, int to) {
    VectorBuilder results = VectorBuilder.of(type, to - from);
    Vector held = values.vector();
    for (int group = from; group < to; group++) {
      if (places[group] == 0) {
        results.appendNull();
      } else {
        results.append(held, places[group] - 1);
      }
    }
    return results.vector();
  }

  @Override
  long byteSize() {
    return values.byteSize() + (long) Integer.BYTES * places.length;
  }
}
