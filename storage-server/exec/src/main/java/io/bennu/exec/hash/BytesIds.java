package io.bennu.exec.hash;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import java.util.Arrays;

/**
 * Numbers values that are stored as bytes. Two longs stand for each: a value of up to 15 bytes and
 * its length, so that it compares without a loop; or a longer one's hash and a mark.
 */
public final class BytesIds extends ValueIds {
  private static final int MAX_INLINE = 15;
  private static final long LONG_VALUE = -1;

  private static final ThreadLocal<long[]> SOUGHT =
      ThreadLocal.withInitial(() -> new long[2 * Batch.MAX_ROWS]);

  private final BytesVectorBuilder values = new BytesVectorBuilder(4);
  private BytesVector view = values.vector();
  private long[] words = new long[8];

  @Override
  void lookUp(Vector vector, int[] positions, int count, boolean add, int[] ids, int[] scratch) {
    BytesVector bytes = (BytesVector) vector;
    byte[] data = bytes.data();
    int[] offsets = bytes.offsets();
    int[] codes = bytes.codes();
    if (codes == null || bytes.entryCount() > count / 2) {
      long[] sought = SOUGHT.get();
      int misses = tryFirstSlots(bytes, positions, count, sought, ids, scratch);
      for (int i = 0; i < misses; i++) {
        int row = scratch[i];
        int position = positions[row];
        ids[position] = idOf(
            data,
            bytes.start(position),
            bytes.end(position),
            sought[2 * row],
            sought[2 * row + 1],
            add);
      }
      return;
    }
    // An entry that no row uses must not be added.
    for (int entry = 0; entry < bytes.entryCount(); entry++) {
      scratch[entry] = idOf(data, offsets[entry], offsets[entry + 1], false);
    }
    if (Batches.translate(codes, scratch, positions, count, ids) < 0 && add) {
      addEntries(bytes, scratch, positions, count, ids);
    }
  }

  private void addEntries(
      BytesVector bytes, int[] entryIds, int[] positions, int count, int[] ids) {
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      int entry = bytes.entry(position);
      if (entryIds[entry] < 0) {
        entryIds[entry] = idOf(bytes.data(), bytes.start(position), bytes.end(position), true);
      }
      ids[position] = entryIds[entry];
    }
  }

  /**
   * Settles the values that are in their first slot, and lists the other rows. The steps are
   * separate loops without branches on what they load, so that their cache misses overlap.
   */
  private int tryFirstSlots(
      BytesVector bytes, int[] positions, int count, long[] sought, int[] ids, int[] misses) {
    boolean anyLong = abridge(bytes, positions, count, sought);
    findCandidates(sought, positions, count, ids);
    compareWords(sought, positions, count, ids);
    if (anyLong) {
      compareBytes(bytes, positions, count, ids);
    }
    return listAbsent(positions, count, ids, misses);
  }

  /** Writes each row's two longs, and returns whether any of the values is long. */
  private static boolean abridge(BytesVector bytes, int[] positions, int count, long[] sought) {
    byte[] data = bytes.data();
    long signs = 0;
    for (int row = 0; row < count; row++) {
      int from = bytes.start(positions[row]);
      int to = bytes.end(positions[row]);
      sought[2 * row] = firstWord(data, from, to);
      sought[2 * row + 1] = secondWord(data, from, to);
      signs |= sought[2 * row + 1];
    }
    return signs < 0;
  }

  private void findCandidates(long[] sought, int[] positions, int count, int[] ids) {
    for (int row = 0; row < count; row++) {
      int spread = spread(hash(sought[2 * row], sought[2 * row + 1]));
      ids[positions[row]] = candidate(firstSlot(spread), spread);
    }
  }

  private void compareWords(long[] sought, int[] positions, int count, int[] ids) {
    for (int row = 0; row < count; row++) {
      int id = ids[positions[row]];
      int at = 2 * (id & ~(id >> 31));
      ids[positions[row]] =
          absentUnless(id, (words[at] ^ sought[2 * row]) | (words[at + 1] ^ sought[2 * row + 1]));
    }
  }

  private void compareBytes(BytesVector bytes, int[] positions, int count, int[] ids) {
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      int id = ids[position];
      if (id >= 0 && !holds(id, bytes.data(), bytes.start(position), bytes.end(position))) {
        ids[position] = ABSENT;
      }
    }
  }

  private boolean holds(int id, byte[] data, int from, int to) {
    return Arrays.equals(view.data(), view.start(id), view.end(id), data, from, to);
  }

  private static long firstWord(byte[] data, int from, int to) {
    return to - from > MAX_INLINE ? Bytes.hash(data, from, to) : Bytes.word(data, from, to);
  }

  private static long secondWord(byte[] data, int from, int to) {
    if (to - from > MAX_INLINE) {
      return LONG_VALUE;
    }
    long rest = to - from > Long.BYTES ? Bytes.word(data, from + Long.BYTES, to) : 0;
    return (long) (to - from) << 56 | rest;
  }

  /** The value's id. If it has none, a new one if {@code add}, and else a negative number. */
  public int idOf(byte[] data, int from, int to, boolean add) {
    return idOf(data, from, to, firstWord(data, from, to), secondWord(data, from, to), add);
  }

  private int idOf(byte[] data, int from, int to, long first, long second, boolean add) {
    int spread = spread(hash(first, second));
    int slot = firstSlot(spread);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int id = candidate(slot, spread);
      if (id != ABSENT
          && words[2 * id] == first
          && words[2 * id + 1] == second
          && (second != LONG_VALUE || holds(id, data, from, to))) {
        return id;
      }
    }
    if (!add) {
      return ABSENT;
    }
    append(data, from, to);
    words[2 * size] = first;
    words[2 * size + 1] = second;
    return occupy(slot, spread);
  }

  private static long hash(long first, long second) {
    long mixed = first * 0xBF58476D1CE4E5B9L + second;
    return mixed ^ mixed >>> 32;
  }

  private void append(byte[] data, int from, int to) {
    if (2 * size == words.length) {
      words = Arrays.copyOf(words, 2 * words.length);
    }
    values.append(data, from, to);
    view = values.vector();
  }

  @Override
  void appendPlaceholder() {
    append(view.data(), 0, 0);
  }

  @Override
  long hashOf(int id) {
    return hash(words[2 * id], words[2 * id + 1]);
  }

  @Override
  Vector values() {
    return new BytesVector(view.data(), view.offsets(), size, null, nulls());
  }

  @Override
  long byteSize() {
    return (long) Integer.BYTES * slots.length
        + (long) Long.BYTES * words.length
        + values.byteSize();
  }
}
