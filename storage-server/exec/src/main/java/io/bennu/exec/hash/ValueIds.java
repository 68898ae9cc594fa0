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

  /** Rebuilding places this many ids at a time. */
  private static final int STRIDE = 256;

  /**
   * Each id plus one, and above it more bits of its value's hash, which spare a search most looks
   * at other values. 0 is a free slot.
   */
  int[] slots = new int[1 << FIRST_BITS];

  int size;
  private int bits = FIRST_BITS;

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

  /** The bits of a hash that choose a slot, and mark it. */
  final int spread(long hash) {
    return (int) ((hash * multiplier) >>> Integer.SIZE);
  }

  final int firstSlot(int spread) {
    return spread >>> -bits;
  }

  /** The id in a slot if its value may have this hash, and else {@link #ABSENT}. */
  final int candidate(int slot, int spread) {
    int unmarked = slots[slot] ^ spread << bits;
    return (unmarked - 1) | -(unmarked >>> bits) >> 31;
  }

  /** Gives the next id, whose value was just stored, a free slot that a search for it ended on. */
  final int occupy(int slot, int spread) {
    slots[slot] = spread << bits | ++size;
    collisions += (slot - firstSlot(spread)) & (slots.length - 1);
    if (size > capacity(bits)) {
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

  /** The id if its value differs in no bit from the one sought, and else {@link #ABSENT}. */
  static int absentUnless(int id, long difference) {
    return id | (int) ((difference | -difference) >> 63);
  }

  /**
   * Lists the rows without an id. This is a loop of its own because a store whose place depends on
   * a cache miss holds up the loads after it, which more than doubled the time of a look-up.
   */
  static int listAbsent(int[] positions, int count, int[] ids, int[] rows) {
    int absent = 0;
    for (int row = 0; row < count; row++) {
      rows[absent] = row;
      absent += ids[positions[row]] >>> 31;
    }
    return absent;
  }

  /** Makes the slots afresh, for the values so far. */
  final void rebuild() {
    int needed = FIRST_BITS;
    while (size > capacity(needed)) {
      needed++;
    }
    if (needed > MAX_BITS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A grouping or join has more than 500 million keys. Filter its rows first.");
    }
    bits = needed;
    slots = new int[1 << bits];
    collisions = 0;
    int[] spreads = new int[Math.min(size, STRIDE)];
    int[] held = new int[spreads.length];
    for (int from = 0; from < size; from += STRIDE) {
      int count = Math.min(size - from, STRIDE);
      // Reading all the first slots beforehand lets their cache misses overlap.
      for (int i = 0; i < count; i++) {
        spreads[i] = spread(hashOf(from + i));
        held[i] = slots[firstSlot(spreads[i])];
      }
      for (int i = 0; i < count; i++) {
        if (from + i != nullId) {
          place(from + i, spreads[i], held[i] != 0);
        }
      }
    }
  }

  private void place(int id, int spread, boolean firstIsTaken) {
    int slot = firstSlot(spread);
    for (boolean taken = firstIsTaken || slots[slot] != 0; taken; taken = slots[slot] != 0) {
      slot = (slot + 1) & (slots.length - 1);
      collisions++;
    }
    slots[slot] = spread << bits | (id + 1);
  }
}
