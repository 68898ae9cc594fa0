package io.bennu.exec.hash;

import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.Arrays;

/** Numbers values that are stored as longs. */
final class LongIds extends ValueIds {
  private long[] values = new long[4];

  @Override
  void lookUp(Vector vector, int[] positions, int count, boolean add, int[] ids, int[] scratch) {
    long[] keys = ((LongVector) vector).values();
    int row = lookUpWhileFirstTry(keys, positions, 0, count, ids);
    while (row < count) {
      ids[positions[row]] = idOf(keys[positions[row]], add);
      row = lookUpWhileFirstTry(keys, positions, row + 1, count, ids);
    }
  }

  /** The usual case, in a loop that calls nothing. Returns the first row that needs a search. */
  private int lookUpWhileFirstTry(long[] keys, int[] positions, int from, int to, int[] ids) {
    int[] table = slots;
    long[] known = values;
    for (int row = from; row < to; row++) {
      int position = positions[row];
      long key = keys[position];
      int id = table[firstSlot(key)] - 1;
      if (id < 0 || known[id] != key) {
        return row;
      }
      ids[position] = id;
    }
    return to;
  }

  private int idOf(long key, boolean add) {
    int slot = firstSlot(key);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      if (values[slots[slot] - 1] == key) {
        return slots[slot] - 1;
      }
    }
    if (!add) {
      return ABSENT;
    }
    appendPlaceholder();
    values[size] = key;
    return occupy(slot, key);
  }

  @Override
  void appendPlaceholder() {
    if (size == values.length) {
      values = Arrays.copyOf(values, 2 * size);
    }
  }

  @Override
  long hashOf(int id) {
    return values[id];
  }

  @Override
  LongVector values() {
    return new LongVector(values, nulls());
  }

  @Override
  long byteSize() {
    return (long) Integer.BYTES * slots.length + (long) Long.BYTES * values.length;
  }
}
