package io.bennu.exec.hash;

import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Vector;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct values of one column in the order that they are added. Open addressing, with
 * the values in arrays by id. Any number of threads may look up while none adds.
 */
abstract sealed class ValueIds permits LongIds, BytesIds {
  static final int ABSENT = -1;

  private static final int FIRST_BITS = 3;
  private static final int MAX_BITS = 30;

  /** A table this small stays in the processor's cache even when it is kept sparse. */
  private static final int SPARSE_BITS = 14;

  /** Each id plus one; 0 is a free slot. */
  int[] slots = new int[1 << FIRST_BITS];

  int size;
  private int shift = Long.SIZE - FIRST_BITS;

  /** At first the golden ratio, which spreads consecutive numbers without any collision. */
  private long multiplier = 0x9E3779B97F4A7C15L;

  private long collisions;
  private int nullId = ABSENT;

  /**
   * Writes the id of the value at each position to the same position of {@code ids}.
   *
   * @param positions none holds a NULL
   * @param add whether an unknown value gets a new id, or {@link #ABSENT}
   * @param scratch at least {@code count} long
   */
  abstract void lookUp(
      Vector vector, int[] positions, int count, boolean add, int[] ids, int[] scratch);

  /** The values by id, valid until the next one is added. */
  abstract Vector values();

  abstract long byteSize();

  abstract long hashOf(int id);

  /** Stores any value for the next id. */
  abstract void appendPlaceholder();

  final int nullId(boolean add) {
    if (add && nullId == ABSENT) {
      appendPlaceholder();
      nullId = size++;
    }
    return nullId;
  }

  final boolean @Nullable [] nulls() {
    if (nullId == ABSENT) {
      return null;
    }
    boolean[] nulls = new boolean[size];
    nulls[nullId] = true;
    return nulls;
  }

  final int firstSlot(long hash) {
    return (int) ((hash * multiplier) >>> shift);
  }

  /** Gives the next id, whose value was just stored, a free slot that a search for it ended on. */
  final int occupy(int slot, long hash) {
    slots[slot] = ++size;
    collisions += (slot - firstSlot(hash)) & (slots.length - 1);
    if (size > capacity(Long.SIZE - shift)) {
      rebuild();
    } else if (collisions > 2L * size + Long.SIZE) {
      // Some strides of keys crowd together under any one multiplier.
      multiplier = ThreadLocalRandom.current().nextLong() | 1;
      rebuild();
    }
    return size - 1;
  }

  private static long capacity(int bits) {
    return 1L << (bits - (bits < SPARSE_BITS ? 3 : 1));
  }

  /** 1 unless a slot held an id whose value differs in no bit from the one sought. */
  static int isMiss(int id, long difference) {
    return id >>> 31 | (int) ((difference | -difference) >>> 63);
  }

  /** Makes the slots afresh, for the values so far. */
  final void rebuild() {
    int bits = FIRST_BITS;
    while (size > capacity(bits)) {
      bits++;
    }
    if (bits > MAX_BITS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A grouping or join has more than 500 million keys. Filter its rows first.");
    }
    slots = new int[1 << bits];
    shift = Long.SIZE - bits;
    collisions = 0;
    for (int id = 0; id < size; id++) {
      if (id != nullId) {
        int slot = firstSlot(hashOf(id));
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
          collisions++;
        }
        slots[slot] = id + 1;
      }
    }
  }
}
