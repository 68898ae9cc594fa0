package io.bennu.engine.block;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.blob.Part;
import org.jspecify.annotations.Nullable;

/** A group's row keys in the cache. They get a hash index once they are looked up often. */
final class GroupKeys implements Part {
  /** Lookups by binary search that cost as much as building the hash index. */
  private static final int LOOKUPS_BEFORE_INDEX = 16;

  /** A slot has a row number plus one in so many bits, and above them some bits of its hash. */
  private static final int ROW_BITS = 12;

  private static final int ROW_MASK = (1 << ROW_BITS) - 1;

  final BytesVector vector;

  /** The length of every key, or 0 if they differ. It spares a search the loads of offsets. */
  private final int width;

  private int lookups;
  private volatile short @Nullable [] index;

  GroupKeys(BytesVector vector) {
    this.vector = vector;
    int[] offsets = vector.offsets();
    int row = 0;
    while (row <= vector.entryCount() && offsets[row] == row * offsets[1]) {
      row++;
    }
    this.width = row > vector.entryCount() ? offsets[1] : 0;
  }

  private int compare(int row, byte[] key, int from, int to) {
    return width == 0
        ? KeySearch.compare(vector, row, key, from, to)
        : Bytes.compare(vector.data(), row * width, (row + 1) * width, key, from, to);
  }

  /** The first of some rows whose key is not below this one, or their end. */
  int lowerBound(int fromRow, int toRow, byte[] key, int from, int to) {
    int low = fromRow;
    for (int high = toRow; low < high; ) {
      int middle = (low + high) >>> 1;
      if (compare(middle, key, from, to) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The row with this key, or -1. */
  int find(byte[] key, int from, int to, long hash) {
    short[] slots = index;
    if (slots == null) {
      if (++lookups == LOOKUPS_BEFORE_INDEX) {
        index = buildIndex();
      }
      int row = lowerBound(0, vector.entryCount(), key, from, to);
      return row < vector.entryCount() && compare(row, key, from, to) == 0 ? row : -1;
    }
    for (int at = (int) hash & (slots.length - 1);
        slots[at] != 0;
        at = (at + 1) & (slots.length - 1)) {
      int row = (slots[at] & ROW_MASK) - 1;
      if (slots[at] == slotOf(row, hash) && compare(row, key, from, to) == 0) {
        return row;
      }
    }
    return -1;
  }

  private static short slotOf(int row, long hash) {
    return (short) (((hash >>> Integer.SIZE) << ROW_BITS) | (row + 1));
  }

  /** At least two for each row. */
  private static int slotCount(int rowCount) {
    return Integer.highestOneBit(2 * rowCount - 1) * 2;
  }

  private short[] buildIndex() {
    short[] slots = new short[slotCount(vector.entryCount())];
    for (int row = 0; row < vector.entryCount(); row++) {
      long hash = KeySearch.hash(vector, row);
      int at = (int) hash & (slots.length - 1);
      while (slots[at] != 0) {
        at = (at + 1) & (slots.length - 1);
      }
      slots[at] = slotOf(row, hash);
    }
    return slots;
  }

  @Override
  public long byteSize() {
    return byteSize(vector.data().length, vector.entryCount());
  }

  static int byteSize(int keyBytes, int rowCount) {
    return 128 + keyBytes + Integer.BYTES * rowCount + Short.BYTES * slotCount(rowCount);
  }
}
