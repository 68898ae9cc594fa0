package io.bennu.engine.stripe;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the {@link Form} of one column of a group, and writes its blocks. A block of a column
 * with NULLs starts with a {@link Series} that is 1 for each NULL, and holds only the other values.
 */
final class ColumnWriter implements Section.BlockWriter {
  /** A dictionary up to this size lies in the directory, where reading it costs nothing more. */
  private static final int SMALL_DICTIONARY_BYTES = 256;

  /** Timestamps are so small as numbers that a dictionary needs this many uses of each entry. */
  private static final int USES_OF_TIMESTAMP = 16;

  /** How far into a row key a value is sought. */
  private static final int MAX_START_IN_KEY = 256;

  private static final long[] NONE = {};

  final int columnId;
  Form form = Form.LONGS;
  int exponent;
  long min = Long.MAX_VALUE;
  long max = Long.MIN_VALUE;

  /** The values, or the entries of a dictionary. */
  @Nullable
  Texts texts;

  /** The size of the values of bytes, or of the entries, when read. */
  int textBytes;

  private final int rowCount;
  private final long[] scratch;
  private long[] nullFlags = NONE;

  /** For each row and the end, how many values come before it; null if none is NULL. */
  private int @Nullable [] ranks;

  private long[] numbers = NONE;
  private long[] moreNumbers = NONE;
  private long byteSize;

  /** A vector of bytes must have no codes, and no bytes for a NULL. */
  ColumnWriter(int columnId, Vector vector, int rowCount, long[] scratch) {
    this.columnId = columnId;
    this.rowCount = rowCount;
    this.scratch = scratch;
    if (vector.nulls() != null) {
      nullFlags = new long[rowCount];
      ranks = new int[rowCount + 1];
      for (int row = 0; row < rowCount; row++) {
        nullFlags[row] = vector.isNull(row) ? 1 : 0;
        ranks[row + 1] = ranks[row] + 1 - (int) nullFlags[row];
      }
      ranks = ranks[rowCount] == rowCount ? null : ranks;
    }
  }

  boolean hasNulls() {
    return ranks != null;
  }

  int valueCount() {
    return rank(rowCount);
  }

  private int rank(int row) {
    return ranks == null ? row : ranks[row];
  }

  private long[] withoutNulls(long[] byRow) {
    long[] values = Arrays.copyOf(byRow, valueCount());
    for (int row = 0; ranks != null && row < rowCount; row++) {
      if (nullFlags[row] == 0) {
        values[ranks[row]] = byRow[row];
      }
    }
    return values;
  }

  void takeLongs(long[] values, boolean areDoubles) {
    numbers = withoutNulls(values);
    for (long value : numbers) {
      include(value);
    }
    exponent = areDoubles ? Reals.shrink(numbers) : Reals.NONE;
    form = exponent == Reals.NONE ? Form.LONGS : Form.REALS;
    byteSize = packedBytes(numbers);
  }

  /** The row keys are given for a key column, whose values may be found in them. */
  void takeBytes(
      BytesVector vector, boolean areTimestamps, @Nullable BytesVector keys, Dictionary entries) {
    int[] offsets = Arrays.copyOf(vector.offsets(), valueCount() + 1);
    for (int row = 0; row < rowCount; row++) {
      if (!vector.isNull(row)) {
        offsets[rank(row) + 1] = vector.end(row);
        include(Bytes.prefix(vector.data(), vector.start(row), vector.end(row)));
      }
    }
    textBytes = offsets[valueCount()] - offsets[0];
    int entryCount =
        entries.build(vector, rowCount, valueCount() / (areTimestamps ? USES_OF_TIMESTAMP : 2));
    if (entryCount > 0 && entryCount < valueCount()) {
      takeCodes(vector, entries, entryCount);
    } else if (areTimestamps) {
      form = Form.TIMESTAMPS;
      numbers = new long[valueCount()];
      moreNumbers = new long[valueCount()];
      Arrays.setAll(numbers, i -> StoredForm.timestampMillis(vector.data(), offsets[i]));
      Arrays.setAll(moreNumbers, i -> StoredForm.timestampNanos(vector.data(), offsets[i]));
      byteSize = packedBytes(numbers) + packedBytes(moreNumbers);
    } else if (keys != null && !hasNulls() && findInKeys(vector, keys)) {
      form = Form.IN_KEYS;
      byteSize = packedBytes(numbers) + packedBytes(moreNumbers);
    } else {
      form = Form.TEXTS;
      texts = new Texts(vector.data(), offsets, valueCount());
    }
  }

  private void takeCodes(BytesVector vector, Dictionary entries, int entryCount) {
    BytesVectorBuilder distinct = new BytesVectorBuilder(entryCount);
    distinct.append(vector, entries.entryRows(), entryCount);
    texts = new Texts(distinct.vector().data(), distinct.vector().offsets(), entryCount);
    textBytes = texts.dataBytes();
    form = textBytes <= SMALL_DICTIONARY_BYTES ? Form.SMALL_DICTIONARY : Form.LARGE_DICTIONARY;
    numbers = withoutNulls(entries.codes());
    byteSize = packedBytes(numbers);
  }

  /** A value mostly lies as far from the start of its key, or from the end, as the one before. */
  private boolean findInKeys(BytesVector vector, BytesVector keys) {
    numbers = new long[rowCount];
    moreNumbers = new long[rowCount];
    for (int row = 0, start = 0, tail = 0; row < rowCount; row++) {
      int length = vector.end(row) - vector.start(row);
      int spare = keys.end(row) - keys.start(row) - length;
      start = liesAt(vector, keys, row, start) ? start : spare - tail;
      for (int tried = 0; !liesAt(vector, keys, row, start); start = tried++) {
        if (tried > Math.min(spare, MAX_START_IN_KEY)) {
          return false;
        }
      }
      tail = spare - start;
      numbers[row] = start;
      moreNumbers[row] = length;
    }
    return true;
  }

  private static boolean liesAt(BytesVector vector, BytesVector keys, int row, int start) {
    int from = keys.start(row) + start;
    int to = from + vector.end(row) - vector.start(row);
    return start >= 0
        && to <= keys.end(row)
        && Arrays.equals(keys.data(), from, to, vector.data(), vector.start(row), vector.end(row));
  }

  private void include(long value) {
    min = Math.min(min, value);
    max = Math.max(max, value);
  }

  private static long packedBytes(long[] values) {
    return Series.Shape.of(values, 0, values.length).bits() / Byte.SIZE;
  }

  @Override
  public long byteSize() {
    return (form == Form.TEXTS ? requireNonNull(texts).byteSize() : byteSize)
        + nullFlags.length / Byte.SIZE;
  }

  @Override
  public void write(int fromRow, int toRow, ByteWriter out) {
    if (hasNulls()) {
      Series.write(nullFlags, fromRow, toRow, out);
    }
    int from = rank(fromRow);
    int to = rank(toRow);
    if (form == Form.TEXTS) {
      requireNonNull(texts).write(from, to, out);
    } else if (form == Form.IN_KEYS) {
      Series.write(numbers, from, to, out);
      Series.write(moreNumbers, from, to, out);
    } else {
      Numbers.write(numbers, from, to, scratch, out);
      if (form == Form.TIMESTAMPS) {
        Numbers.write(moreNumbers, from, to, scratch, out);
      }
    }
  }
}
