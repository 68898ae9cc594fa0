package io.bennu.exec.hash;

import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers values that are stored as longs. While they lie close together, as ids do, an array
 * indexed by the value stands in for the hash table.
 */
final class LongIds extends ValueIds {
  /** How sparse the array may be while it is small, and then at any size. */
  private static final int SPARSE_WHILE_SMALL = 64;

  private static final int SPARSE = 8;
  private static final int SMALL = 1 << 18;

  private long[] values = new long[4];
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  /** Each id plus one, at its value's distance from {@link #base}. Null while hashing. */
  private int @Nullable [] direct;

  private long base;

  @Override
  void lookUp(Vector vector, int[] positions, int count, boolean add, int[] ids, int[] scratch) {
    long[] keys = ((LongVector) vector).valuesAt(positions, count);
    boolean allFound = direct == null
        ? tryFirstSlots(keys, positions, count, ids)
        : tryDirect(direct, keys, positions, count, ids);
    int misses =
        allFound || (direct != null && !add) ? 0 : listAbsent(positions, count, ids, scratch);
    for (int i = 0; i < misses; i++) {
      int position = positions[scratch[i]];
      ids[position] = idOf(keys[position], add);
    }
  }

  /** Finds the keys that are in their first slot, and returns whether all were. */
  private boolean tryFirstSlots(long[] keys, int[] positions, int count, int[] ids) {
    for (int row = 0; row < count; row++) {
      int spread = spread(keys[positions[row]]);
      ids[positions[row]] = candidate(firstSlot(spread), spread);
    }
    long[] known = values;
    int signs = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      int id = ids[position];
      ids[position] = absentUnless(id, known[id & ~(id >> 31)] ^ keys[position]);
      signs |= ids[position];
    }
    return signs >= 0;
  }

  private boolean tryDirect(int[] table, long[] keys, int[] positions, int count, int[] ids) {
    int signs = 0;
    if (positions == Batches.inOrder()) {
      for (int position = 0; position < count; position++) {
        int id = directId(table, keys[position]);
        ids[position] = id;
        signs |= id;
      }
      return signs >= 0;
    }
    for (int row = 0; row < count; row++) {
      int id = directId(table, keys[positions[row]]);
      ids[positions[row]] = id;
      signs |= id;
    }
    return signs >= 0;
  }

  private int directId(int[] table, long key) {
    long index = key - base;
    return index >= 0 && index < table.length ? table[(int) index] - 1 : ABSENT;
  }

  int idOf(long key, boolean add) {
    int[] table = direct;
    if (table != null) {
      int id = directId(table, key);
      return id == ABSENT && add ? addDirect(table, key) : id;
    }
    int spread = spread(key);
    int slot = firstSlot(spread);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int id = candidate(slot, spread);
      if (id != ABSENT && values[id] == key) {
        return id;
      }
    }
    if (!add) {
      return ABSENT;
    }
    store(key);
    int id = occupy(slot, spread);
    if (Integer.bitCount(size) == 1) {
      direct = buildDirect();
    }
    return id;
  }

  private int addDirect(int[] table, long key) {
    store(key);
    size++;
    long index = key - base;
    if (index >= 0 && index < table.length) {
      table[(int) index] = size;
    } else {
      direct = buildDirect();
      if (direct == null) {
        rebuild();
      }
    }
    return size - 1;
  }

  /** With room to grow on both sides. Null if the values are too far apart. */
  private int @Nullable [] buildDirect() {
    long span = max - min;
    long allowed =
        Math.max((long) SPARSE * size, Math.min((long) SPARSE_WHILE_SMALL * size, SMALL));
    if (span < 0 || span > Math.min(allowed, Integer.MAX_VALUE / 4)) {
      return null;
    }
    int room = (int) span / 2 + SPARSE;
    int[] table = new int[(int) span + 2 * room];
    base = min - room;
    for (int id = 0; id < size; id++) {
      if (id != nullId(false)) {
        table[(int) (values[id] - base)] = id + 1;
      }
    }
    slots = Buffers.NO_INTS;
    return table;
  }

  private void store(long key) {
    appendPlaceholder();
    values[size] = key;
    min = Math.min(min, key);
    max = Math.max(max, key);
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
    return (long) Integer.BYTES * (direct == null ? slots : direct).length
        + (long) Long.BYTES * values.length;
  }
}
