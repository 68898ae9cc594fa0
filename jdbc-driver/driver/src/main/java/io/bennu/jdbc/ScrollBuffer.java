package io.bennu.jdbc;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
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
  private @Nullable SeekableByteChannel file;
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
    try {
      if (file == null) {
        file = Files.newByteChannel(
            Files.createTempFile("bennu-scroll", null), READ, WRITE, DELETE_ON_CLOSE);
      }
      long offset = file.size();
      Channels.newOutputStream(file.position(offset)).write(batch.array(), 0, batch.size());
      return new Stored(null, offset, batch.size());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** The page of a row that was added, counted from 1. */
  Page page(long rowNumber) {
    Map.Entry<Long, Stored> found = requireNonNull(byRowsBefore.lowerEntry(rowNumber));
    return new Page(
        found.getKey(),
        BatchCodec.read(new ByteReader(bytes(found.getValue())), Integer.MAX_VALUE - 1));
  }

  private byte[] bytes(Stored batch) {
    try {
      return batch.bytes != null
          ? batch.bytes
          : Channels.newInputStream(requireNonNull(file).position(batch.offset))
              .readNBytes(batch.length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void close() {
    byRowsBefore.clear();
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static BennuException failure(IOException cause) {
    return SqlError.STORAGE_FAILURE.with(
        "The temporary file of a scrollable result failed (%s). Make room in java.io.tmpdir, or use TYPE_FORWARD_ONLY."
            .formatted(cause),
        cause);
  }
}
