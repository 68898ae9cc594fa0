package io.bennu.engine.block;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;

/** Keeps a small dictionary small while values are added to it, for as long as few are new. */
final class KnownEntries {
  /** The most entries that it keeps track of. */
  static final int MAX_ENTRIES = 128;

  private final BytesVectorBuilder entries;

  /** An entry's number plus one, or 0. */
  private final short[] slots = new short[4 * MAX_ENTRIES];

  /** There are fewer entries than the most. */
  KnownEntries(BytesVectorBuilder entries) {
    this.entries = entries;
    BytesVector known = entries.vector();
    for (int entry = 0; entry < entries.size(); entry++) {
      slots[slotOf(known.data(), known.start(entry), known.end(entry))] = (short) (entry + 1);
    }
  }

  private int slotOf(byte[] data, int from, int to) {
    BytesVector known = entries.vector();
    int slot = (int) Bytes.hash(data, from, to) & (slots.length - 1);
    while (slots[slot] != 0 && KeySearch.compare(known, slots[slot] - 1, data, from, to) != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  /** The entry with this value, which it adds if need be. There are fewer than the most so far. */
  int entryOf(byte[] data, int from, int to) {
    int slot = slotOf(data, from, to);
    if (slots[slot] == 0) {
      entries.append(data, from, to);
      slots[slot] = (short) entries.size();
    }
    return slots[slot] - 1;
  }
}
