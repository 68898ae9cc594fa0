package io.bennu.engine.stripe;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import java.util.Arrays;

/** Finds the distinct values of up to {@link Batch#MAX_ROWS} rows, again and again. */
public final class Dictionary {
  private final long[] codes = new long[Batch.MAX_ROWS];
  private final int[] entryRows = new int[Batch.MAX_ROWS];
  private final short[] slots = new short[2 * Batch.MAX_ROWS];

  /**
   * Returns the number of entries, or -1 if there are none or more than about {@code maxEntries}.
   * The vector must have no codes.
   */
  public int build(BytesVector vector, int rowCount, int maxEntries) {
    int mask = Math.min(slots.length, 4 * Integer.highestOneBit(rowCount + 1)) - 1;
    Arrays.fill(slots, 0, mask + 1, (short) -1);
    int size = 0;
    int code = -1;
    for (int row = 0; row < rowCount; row++) {
      if (!vector.isNull(row) && (code < 0 || !isEntry(vector, row, code))) {
        int slot = (int) Bytes.hash(vector.data(), vector.start(row), vector.end(row)) & mask;
        while (slots[slot] >= 0 && !isEntry(vector, row, slots[slot])) {
          slot = (slot + 1) & mask;
        }
        if (slots[slot] < 0) {
          if (size > maxEntries) {
            return -1;
          }
          entryRows[size] = row;
          slots[slot] = (short) size++;
        }
        code = slots[slot];
      }
      codes[row] = Math.max(0, code);
    }
    return size == 0 ? -1 : size;
  }

  private boolean isEntry(BytesVector vector, int row, int code) {
    byte[] data = vector.data();
    int[] offsets = vector.offsets();
    int entry = entryRows[code];
    return Bytes.compare(
            data, offsets[row], offsets[row + 1], data, offsets[entry], offsets[entry + 1])
        == 0;
  }

  /** Each row's entry. That of a NULL is in bounds. */
  public long[] codes() {
    return codes;
  }

  /** The first row that has each entry. */
  public int[] entryRows() {
    return entryRows;
  }
}
