package io.bennu.engine.block;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes {@link Page}s, and notes the bounds of the values in the last one. */
final class PageWriter {
  private final long[] numbers = new long[Batch.MAX_ROWS + 1];
  private final long[] codes = new long[Batch.MAX_ROWS];
  private final int[] entryRows = new int[Batch.MAX_ROWS];
  private final short[] dictionary = new short[2 * Batch.MAX_ROWS];
  private long min;
  private long max;

  /** The smallest stored long or {@link Bytes#prefix}; above {@link #max} if all are NULL. */
  long min() {
    return min;
  }

  long max() {
    return max;
  }

  /** A vector of bytes must have no codes. */
  void write(Vector vector, int rowCount, ByteWriter out) {
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
    if (vector instanceof BytesVector bytes) {
      writeBytes(bytes, rowCount, buildDictionary(bytes, rowCount), out);
      return;
    }
    long[] values = ((LongVector) vector).values();
    for (int row = 0; row < rowCount; row++) {
      if (!vector.isNull(row)) {
        include(values[row]);
      }
    }
    for (int row = 0; row < rowCount; row++) {
      numbers[row] = vector.isNull(row) ? min : values[row];
    }
    writeHeader(0, vector.nulls(), rowCount, out);
    PackedLongs.write(numbers, rowCount, out);
  }

  private void include(long value) {
    min = Math.min(min, value);
    max = Math.max(max, value);
  }

  private static void writeHeader(
      int flags, boolean @Nullable [] nulls, int rowCount, ByteWriter out) {
    out.putByte(flags | (nulls == null ? 0 : Page.HAS_NULLS));
    for (int first = 0; nulls != null && first < rowCount; first += 8) {
      int bits = 0;
      for (int row = first; row < Math.min(rowCount, first + 8); row++) {
        bits |= nulls[row] ? 1 << (row - first) : 0;
      }
      out.putByte(bits);
    }
  }

  private void writeBytes(BytesVector vector, int rowCount, int dictionarySize, ByteWriter out) {
    boolean coded = dictionarySize >= 0;
    int entryCount = coded ? dictionarySize : rowCount;
    int[] offsets = vector.offsets();
    writeHeader(Page.BYTES | (coded ? Page.DICTIONARY : 0), vector.nulls(), rowCount, out);
    numbers[0] = 0;
    for (int entry = 0; entry < entryCount; entry++) {
      int row = coded ? entryRows[entry] : entry;
      numbers[entry + 1] = numbers[entry] + offsets[row + 1] - offsets[row];
      if (!vector.isNull(row)) {
        include(Bytes.prefix(vector.data(), offsets[row], offsets[row + 1]));
      }
    }
    out.putCount(entryCount);
    PackedLongs.write(numbers, entryCount + 1, out);
    if (!coded) {
      out.put(vector.data(), offsets[0], offsets[rowCount]);
      return;
    }
    for (int entry = 0; entry < entryCount; entry++) {
      out.put(vector.data(), offsets[entryRows[entry]], offsets[entryRows[entry] + 1]);
    }
    PackedLongs.write(codes, rowCount, out);
  }

  /** Returns the number of entries, or -1 if there are none or too many to be of use. */
  private int buildDictionary(BytesVector vector, int rowCount) {
    Arrays.fill(dictionary, (short) -1);
    int size = 0;
    int code = -1;
    for (int row = 0; row < rowCount; row++) {
      if (!vector.isNull(row) && (code < 0 || !isEntry(vector, row, code))) {
        int slot = (int) KeySearch.hash(vector, row) & (dictionary.length - 1);
        while (dictionary[slot] >= 0 && !isEntry(vector, row, dictionary[slot])) {
          slot = (slot + 1) & (dictionary.length - 1);
        }
        if (dictionary[slot] < 0) {
          if (size > rowCount / 2) {
            return -1;
          }
          entryRows[size] = row;
          dictionary[slot] = (short) size++;
        }
        code = dictionary[slot];
      }
      codes[row] = Math.max(0, code);
    }
    return size == 0 ? -1 : size;
  }

  private boolean isEntry(BytesVector vector, int row, int code) {
    return KeySearch.compare(vector, row, vector, entryRows[code]) == 0;
  }
}
