package io.bennu.engine.block;

import io.bennu.api.vector.BytesVector;

/**
 * A hash index from keys to row numbers. One thread adds to it while others look up rows that were
 * published to them. An entry whose row has since got another key does no harm.
 */
final class KeyIndex {
  /** The high half of a key's hash, then its row number plus one; 0 if free. */
  private final long[] slots;

  private int used;

  @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
  private long fetched;

  /** Holds up to {@code capacity} rows. */
  KeyIndex(int capacity) {
    slots = new long[Integer.highestOneBit(capacity) * 4];
  }

  boolean hasRoom() {
    return used < slots.length / 2;
  }

  KeyIndex doubled() {
    KeyIndex larger = new KeyIndex(slots.length / 2);
    for (long slot : slots) {
      if (slot != 0) {
        larger.add(slot, (int) slot - 1);
      }
    }
    return larger;
  }

  void add(long hash, int row) {
    int mask = slots.length - 1;
    int at = (int) (hash >>> 32) & mask;
    while (slots[at] != 0) {
      at = (at + 1) & mask;
    }
    slots[at] = (hash & 0xFFFF_FFFF_0000_0000L) | (row + 1);
    used++;
  }

  /**
   * Reads the slots at which the searches for some keys start, so that the processor waits for
   * their memory all at once. For the adding thread.
   */
  void fetch(long[] hashes) {
    long sum = 0;
    for (long hash : hashes) {
      sum += slots[(int) (hash >>> 32) & (slots.length - 1)];
    }
    fetched = sum;
  }

  /** False only if no key has this hash. */
  boolean mayHave(long hash) {
    int mask = slots.length - 1;
    int at = (int) (hash >>> 32) & mask;
    while (slots[at] != 0 && slots[at] >>> 32 != hash >>> 32) {
      at = (at + 1) & mask;
    }
    return slots[at] != 0;
  }

  /** The row with this key among the vector's entries, or -1. */
  int find(BytesVector keys, byte[] key, int from, int to, long hash) {
    int mask = slots.length - 1;
    for (int at = (int) (hash >>> 32) & mask; ; at = (at + 1) & mask) {
      long slot = slots[at];
      if (slot == 0) {
        return -1;
      }
      int row = (int) slot - 1;
      if (slot >>> 32 == hash >>> 32
          && row < keys.entryCount()
          && KeySearch.compare(keys, row, key, from, to) == 0) {
        return row;
      }
    }
  }
}
