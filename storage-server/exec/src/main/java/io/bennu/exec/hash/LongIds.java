package io.bennu.exec.hash;

import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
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
    int misses = direct == null
        ? tryFirstSlots(keys, positions, count, ids, scratch)
        : tryDirect(direct, keys, positions, count, ids, scratch);
    for (int i = 0; i < misses; i++) {
      ids[scratch[i]] = idOf(keys[scratch[i]], add);
    }
  }

  /** Lists the positions that need a search. No branch waits on a load, so the loads overlap. */
  private int tryFirstSlots(long[] keys, int[] positions, int count, int[] ids, int[] misses) {
    long[] known = values;
    int missed = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      long key = keys[position];
      int spread = spread(key);
      int id = candidate(firstSlot(spread), spread);
      ids[position] = id;
      misses[missed] = position;
      missed += isMiss(id, known[id & ~(id >> 31)] ^ key);
    }
    return missed;
  }

  private int tryDirect(
      int[] table, long[] keys, int[] positions, int count, int[] ids, int[] misses) {
    int missed = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      int id = directId(table, keys[position]);
      ids[position] = id;
      misses[missed] = position;
      missed += id >>> 31;
    }
    return missed;
  }

  private int directId(int[] table, long key) {
    long index = key - base;
    return index >= 0 && index < table.length ? table[(int) index] - 1 : ABSENT;
  }

  private int idOf(long key, boolean add) {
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
