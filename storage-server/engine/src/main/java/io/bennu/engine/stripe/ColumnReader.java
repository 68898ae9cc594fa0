package io.bennu.engine.stripe;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.blob.Blob;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one stretch of one column from the stripes that hold it, once. */
final class ColumnReader implements Section.BlockReader {
  private static final ByteWriter NO_TEXT = new ByteWriter(0);

  private final Directory directory;
  private final int entry;
  private final Form form;
  private final Space space;
  private final int from;
  private final int count;

  /** The values that are not NULL, or their codes, or their lengths. */
  private final long[] numbers;

  private final boolean @Nullable [] nulls;
  private ByteWriter text = NO_TEXT;
  private @Nullable BytesVector keys;
  private byte @Nullable [] symbols;
  private int rowsRead;
  private int valuesRead;

  ColumnReader(Directory directory, int entry, int from, int to, Space space) {
    this.directory = directory;
    this.entry = entry;
    this.form = directory.form(entry);
    this.space = space;
    this.from = from;
    this.count = to - from;
    this.numbers = space.longs(count);
    this.nulls = directory.hasNulls(entry) ? space.nulls(count) : null;
  }

  Vector read(Blob blob) {
    boolean isText = form == Form.TEXTS || form == Form.IN_KEYS || form == Form.TIMESTAMPS;
    if (isText) {
      text = Directory.writerFor(
          count == 1
              ? 0
              : Long.BYTES + (long) directory.textBytes(entry) * count / directory.rowCount(),
          blob);
    }
    if (form == Form.IN_KEYS) {
      keys = directory.keys(blob, from, from + count);
    } else if (form == Form.TEXTS) {
      symbols = directory.symbols(blob, entry);
    }
    directory.section(entry).read(blob, directory.place(entry), from, from + count, this);
    if (form == Form.REALS) {
      Reals.restore(numbers, valuesRead, directory.exponent(entry));
    }
    if (nulls != null) {
      spread(nulls, isText);
    }
    if (isText) {
      return new BytesVector(text.array(), offsets(numbers, count), count, null, nulls);
    }
    return form.isLong() ? new LongVector(numbers, nulls) : coded(blob);
  }

  @Override
  public void read(ByteReader in, int fromRow, int toRow) {
    int first = fromRow;
    int values = toRow - fromRow;
    if (nulls != null) {
      Series flags = new Series(in);
      flags.read(fromRow, toRow, numbers, valuesRead);
      first -= (int) flags.sum(fromRow);
      for (int index = 0; index < toRow - fromRow; index++) {
        nulls[rowsRead + index] = numbers[valuesRead + index] != 0;
        values -= (int) numbers[valuesRead + index];
      }
    }
    switch (form) {
      case TEXTS -> Texts.read(in, symbols, first, first + values, numbers, valuesRead, text);
      case TIMESTAMPS -> readTimestamps(in, first, values);
      case IN_KEYS -> readInKeys(in, first, values);
      default -> Numbers.read(in, first, first + values, numbers, valuesRead);
    }
    rowsRead += toRow - fromRow;
    valuesRead += values;
  }

  private void readTimestamps(ByteReader in, int first, int values) {
    long[] millis = new long[values];
    Numbers.read(in, first, first + values, millis, 0);
    Numbers.read(in, first, first + values, numbers, valuesRead);
    int at = text.reserve(values * StoredForm.TIMESTAMP_BYTES);
    for (int index = 0; index < values; index++, at += StoredForm.TIMESTAMP_BYTES) {
      StoredForm.setTimestamp(text.array(), at, millis[index], (int) numbers[valuesRead + index]);
      numbers[valuesRead + index] = StoredForm.TIMESTAMP_BYTES;
    }
  }

  private void readInKeys(ByteReader in, int first, int values) {
    BytesVector rowKeys = requireNonNull(keys);
    long[] starts = new long[values];
    new Series(in).read(first, first + values, starts, 0);
    new Series(in).read(first, first + values, numbers, valuesRead);
    for (int index = 0; index < values; index++) {
      int start = rowKeys.start(from + valuesRead + index) + (int) starts[index];
      text.put(rowKeys.data(), start, start + (int) numbers[valuesRead + index]);
    }
  }

  /** Moves the numbers to their rows. A NULL gets a neighbour's, which widens no range. */
  private void spread(boolean[] flags, boolean areLengths) {
    if (valuesRead == 0) {
      numbers[0] = 0;
    }
    for (int row = count - 1, left = valuesRead; row >= 0; row--) {
      int isValue = flags[row] ? 0 : 1;
      long number = numbers[Math.max(0, left - 1)];
      numbers[row] = areLengths ? number * isValue : number;
      left -= isValue;
    }
  }

  /** Of values that lie end to end in the text. */
  private int[] offsets(long[] lengths, int count) {
    int[] offsets = new int[count + 1];
    int signs = 0;
    for (int index = 0; index < count; index++) {
      offsets[index + 1] = offsets[index] + (int) lengths[index];
      signs |= offsets[index + 1] | (int) lengths[index];
    }
    Objects.checkFromToIndex(Math.min(0, signs), offsets[count], text.size());
    return offsets;
  }

  /** With the entries from the least to the greatest that these rows use. */
  private BytesVector coded(Blob blob) {
    int least = Integer.MAX_VALUE;
    int greatest = 0;
    for (int row = 0; row < count; row++) {
      least = Math.min(least, (int) numbers[row]);
      greatest = Math.max(greatest, (int) numbers[row]);
    }
    int[] codes = space.ints(count);
    for (int row = 0; row < count; row++) {
      codes[row] = (int) numbers[row] - least;
    }
    long[] lengths = new long
        [Objects.checkIndex(greatest, Batch.MAX_ROWS)
            + 1
            - Objects.checkIndex(least, Batch.MAX_ROWS)];
    text = Directory.writerFor(
        count == directory.rowCount() ? (long) directory.textBytes(entry) + Long.BYTES : 0, blob);
    symbols = directory.symbols(blob, entry);
    valuesRead = 0;
    directory.readDictionary(blob, entry, least, greatest + 1, (in, first, end) -> {
      Texts.read(in, symbols, first, end, lengths, valuesRead, text);
      valuesRead += end - first;
    });
    return new BytesVector(
        text.array(), offsets(lengths, lengths.length), lengths.length, codes, nulls);
  }
}
