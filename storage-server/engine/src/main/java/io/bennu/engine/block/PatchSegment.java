package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import java.util.Arrays;

/**
 * Some of a {@link Patch}'s changes, in a blob whose parts share the row numbers out evenly, so
 * that a get reads one small part. Each row's changes keep their order.
 */
record PatchSegment(Blob blob, int rowCount, int partCount, int bytes) {
  private static final int PART_BYTES = 4096;

  /** From changes that were {@link ChangeList#put} end to end, to a group of so many rows. */
  static PatchSegment create(ByteWriter changes, int rowCount, BlobStore blobs) {
    int partCount = Math.min(rowCount, 1 + changes.size() / PART_BYTES);
    ByteWriter[] parts = new ByteWriter[partCount];
    Arrays.setAll(parts, part -> new ByteWriter(Math.min(changes.size(), 2 * PART_BYTES)));
    byte[] data = changes.array();
    for (int at = 0, end; at < changes.size(); at = end) {
      end = Change.end(data, at + Integer.BYTES);
      parts[Bytes.getInt(data, at) * partCount / rowCount].put(data, at, end);
    }
    Blob blob = blobs.create(Arrays.stream(parts).map(ByteWriter::toArray).toList());
    return new PatchSegment(blob, rowCount, partCount, changes.size());
  }

  static PatchSegment read(ByteReader in, BlobStore blobs) {
    return new PatchSegment(blobs.open(in), in.getCount(), in.getCount(), in.getCount());
  }

  void write(ByteWriter out) {
    blob.writeReference(out);
    out.putCount(rowCount);
    out.putCount(partCount);
    out.putCount(bytes);
  }

  /** Appends the changes of the rows from one up to another, and of some rows near them. */
  void copy(int fromRow, int toRow, ByteWriter out) {
    int lastPart = (toRow - 1) * partCount / rowCount;
    for (int part = fromRow * partCount / rowCount; part <= lastPart; part++) {
      byte[] changes = blob.read(part);
      out.put(changes, 0, changes.length);
    }
  }
}
