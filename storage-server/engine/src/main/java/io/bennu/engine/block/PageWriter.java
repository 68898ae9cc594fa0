package io.bennu.engine.block;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import io.bennu.engine.stripe.Dictionary;
import org.jspecify.annotations.Nullable;

/** Writes {@link Page}s, and notes the bounds of the values in the last one. */
final class PageWriter {
  private final long[] numbers = new long[Batch.MAX_ROWS + 1];
  private final Dictionary dictionary = new Dictionary();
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
      writeBytes(bytes, rowCount, dictionary.build(bytes, rowCount, rowCount / 2), out);
      return;
    }
    long[] values = ((LongVector) vector).values();
    boolean[] nulls = vector.nulls();
    includeAll(values, nulls, rowCount);
    for (int row = 0; nulls != null && row < rowCount; row++) {
      numbers[row] = nulls[row] ? min : values[row];
    }
    writeHeader(0, nulls, rowCount, out);
    PackedLongs.write(nulls == null ? values : numbers, rowCount, out);
  }

  private void includeAll(long[] values, boolean @Nullable [] nulls, int rowCount) {
    long least = min;
    long greatest = max;
    for (int row = 0; row < rowCount; row++) {
      if (nulls == null || !nulls[row]) {
        least = Math.min(least, values[row]);
        greatest = Math.max(greatest, values[row]);
      }
    }
    min = least;
    max = greatest;
  }

  private void include(long value) {
    min = Math.min(min, value);
    max = Math.max(max, value);
  }

  private static void writeHeader(
      int flags, boolean @Nullable [] nulls, int rowCount, ByteWriter out) {
    out.putByte(flags | (nulls == null ? 0 : Page.HAS_NULLS));
    if (nulls != null) {
      byte[] bits = Page.bitsOf(nulls, rowCount);
      out.put(bits, 0, bits.length);
    }
  }

  private void writeBytes(BytesVector vector, int rowCount, int dictionarySize, ByteWriter out) {
    boolean coded = dictionarySize >= 0;
    int entryCount = coded ? dictionarySize : rowCount;
    int[] offsets = vector.offsets();
    int[] entryRows = dictionary.entryRows();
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
    PackedLongs.write(dictionary.codes(), rowCount, out);
  }
}
