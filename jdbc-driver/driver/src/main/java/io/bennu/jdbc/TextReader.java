package io.bennu.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes the strings of one result column. Rows that share a dictionary entry, or repeat the row
 * before, get the same String.
 */
final class TextReader {
  private static final String[] NO_ENTRIES = {};

  private long batchNumber = -1;
  private boolean byEntry;
  private @Nullable String[] entries = NO_ENTRIES;
  private @Nullable String last;
  private int lastStart;
  private int lastEnd;

  /** Vectors may be refilled, so {@code number} tells the batches apart. */
  String read(long number, int rowCount, BytesVector vector, int position) {
    if (number != batchNumber) {
      startBatch(number, rowCount, vector);
    }
    int entry = vector.entry(position);
    byte[] data = vector.data();
    if (byEntry) {
      String text = entries[entry];
      if (text == null) {
        text = decode(vector, position);
        entries[entry] = text;
      }
      return text;
    }
    int start = vector.offsets()[entry];
    int end = vector.offsets()[entry + 1];
    if (last == null
        || end - start != lastEnd - lastStart
        || Bytes.compare(data, start, end, data, lastStart, lastEnd) != 0) {
      last = decode(vector, position);
      lastStart = start;
      lastEnd = end;
    }
    return last;
  }

  static String decode(BytesVector vector, int position) {
    int start = vector.start(position);
    return new String(vector.data(), start, vector.end(position) - start, UTF_8);
  }

  private void startBatch(long number, int rowCount, BytesVector vector) {
    batchNumber = number;
    last = null;
    byEntry = vector.codes() != null && vector.entryCount() <= 4 * rowCount;
    if (byEntry && entries.length < vector.entryCount()) {
      entries = new String[vector.entryCount()];
    } else if (byEntry) {
      Arrays.fill(entries, 0, vector.entryCount(), null);
    }
  }
}
