package io.bennu.exec.hash;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import java.util.Arrays;

/**
 * Numbers values that are stored as bytes. Two longs stand for each: a value of up to 15 bytes and
 * its length, so that it compares without a loop; or a longer one's hash and a mark.
 */
public final class BytesIds extends ValueIds {
  private static final int UNSEEN = -2;
  private static final int MAX_INLINE = 15;
  private static final long LONG_VALUE = -1;
  private static final long NO_VALUE = -2;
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
      int misses = tryFirstSlots(bytes, positions, count, ids, scratch);
      for (int i = 0; i < misses; i++) {
        ids[scratch[i]] = idOf(data, bytes.start(scratch[i]), bytes.end(scratch[i]), add);
      }
      return;
    }
    // An entry that no row uses must not be added.
    Arrays.fill(scratch, 0, bytes.entryCount(), UNSEEN);
    int row = 0;
    while (row < count) {
      int entry = codes[positions[row]];
      scratch[entry] = idOf(data, offsets[entry], offsets[entry + 1], add);
      row = translateWhileSeen(codes, scratch, positions, row, count, ids);
    }
  }

  /**
   * Settles the short values that are in their first slot, and lists the other positions. The steps
   * are separate loops without branches on what they load, so that their cache misses overlap.
   */
  private int tryFirstSlots(
      BytesVector bytes, int[] positions, int count, int[] ids, int[] misses) {
    long[] sought = SOUGHT.get();
    byte[] data = bytes.data();
    for (int row = 0; row < count; row++) {
      int from = bytes.start(positions[row]);
      int to = bytes.end(positions[row]);
      sought[2 * row] = Bytes.word(data, from, to);
      sought[2 * row + 1] = to - from > MAX_INLINE ? NO_VALUE : secondWord(data, from, to);
    }
    for (int row = 0; row < count; row++) {
      ids[positions[row]] = slots[firstSlot(hash(sought[2 * row], sought[2 * row + 1]))] - 1;
    }
    int missed = 0;
    for (int row = 0; row < count; row++) {
      int id = ids[positions[row]];
      int at = 2 * (id & ~(id >> 31));
      misses[missed] = positions[row];
      missed += isMiss(id, (words[at] ^ sought[2 * row]) | (words[at + 1] ^ sought[2 * row + 1]));
    }
    return missed;
  }

  private static long secondWord(byte[] data, int from, int to) {
    return (long) (to - from) << 56 | Bytes.word(data, Math.min(from + Long.BYTES, to), to);
  }

  private static int translateWhileSeen(
      int[] codes, int[] entryIds, int[] positions, int from, int to, int[] ids) {
    for (int row = from; row < to; row++) {
      int position = positions[row];
      int id = entryIds[codes[position]];
      if (id == UNSEEN) {
        return row;
      }
      ids[position] = id;
    }
    return to;
  }

  /** The value's id. If it has none, a new one if {@code add}, and else a negative number. */
  public int idOf(byte[] data, int from, int to, boolean add) {
    int length = to - from;
    long first;
    long second;
    if (length > MAX_INLINE) {
      first = Bytes.hash(data, from, to);
      second = LONG_VALUE;
    } else {
      first = Bytes.word(data, from, to);
      second = secondWord(data, from, to);
    }
    long hash = hash(first, second);
    int slot = firstSlot(hash);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int id = slots[slot] - 1;
      if (words[2 * id] == first
          && words[2 * id + 1] == second
          && (length <= MAX_INLINE
              || Bytes.compare(view.data(), view.start(id), view.end(id), data, from, to) == 0)) {
        return id;
      }
    }
    if (!add) {
      return ABSENT;
    }
    append(data, from, to);
    words[2 * size] = first;
    words[2 * size + 1] = second;
    return occupy(slot, hash);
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
