package io.bennu.jdbc;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.TemporaryFile;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The batches that a scrollable result has read: the first in memory, the rest in a file. */
final class ScrollBuffer {
  private static final int MAX_MEMORY_BYTES = 4 << 20;

  /** A batch, and how many rows come before it. */
  record Page(long rowsBefore, Batch rows) {
    boolean holds(long rowNumber) {
      return rowNumber > rowsBefore && rowNumber <= rowsBefore + rows.rowCount();
    }
  }

  /** An encoded batch, or else its place in the file. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Stored(byte @Nullable [] bytes, long offset, int length) {}

  private final NavigableMap<Long, Stored> byRowsBefore = new TreeMap<>();
  private final TemporaryFile file = new TemporaryFile(TemporaryFile.systemFolder());
  private long rowCount;
  private long totalBytes;

  long rowCount() {
    return rowCount;
  }

  /** Copies the batch. */
  void add(Batch rows) {
    ByteWriter out = new ByteWriter(256);
    BatchCodec.write(rows, out);
    totalBytes += out.size();
    byRowsBefore.put(
        rowCount,
        totalBytes <= MAX_MEMORY_BYTES ? new Stored(out.toArray(), 0, out.size()) : spill(out));
    rowCount += rows.rowCount();
  }

  private Stored spill(ByteWriter batch) {
    return new Stored(null, file.append(batch), batch.size());
  }

  /** The page of a row that was added, counted from 1. */
  Page page(long rowNumber) {
    Map.Entry<Long, Stored> found = requireNonNull(byRowsBefore.lowerEntry(rowNumber));
    return new Page(
        found.getKey(),
        BatchCodec.read(new ByteReader(bytes(found.getValue())), Integer.MAX_VALUE - 1));
  }

  private byte[] bytes(Stored batch) {
    return batch.bytes != null ? batch.bytes : file.read(batch.offset, batch.length);
  }

  void close() {
    byRowsBefore.clear();
    file.close();
  }
}
