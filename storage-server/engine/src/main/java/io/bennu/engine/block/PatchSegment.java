package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.Chunks;
import io.bennu.engine.blob.Lz4;
import io.bennu.engine.blob.Window;
import java.util.List;

/**
 * Some of a {@link Patch}'s changes, in a blob whose chunks share the row numbers out evenly, so
 * that a get reads one small chunk. Each row's changes keep their order.
 *
 * @param starts where each chunk starts in the blob, and where the last ends
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record PatchSegment(Blob blob, int rowCount, int[] starts, int bytes) {
  private static final int CHUNK_BYTES = 4096;

  /** A read of many chunks fetches so many at a time. */
  private static final int CHUNKS_PER_READ = 16;

  /** From changes that were {@link ChangeList#put} end to end, to a group of so many rows. */
  static PatchSegment create(ByteWriter changes, int rowCount, boolean compress, BlobStore blobs) {
    int chunkCount = Math.min(rowCount, 1 + changes.size() / CHUNK_BYTES);
    int[] ends = new int[chunkCount + 1];
    byte[] sorted = sortedByChunk(changes, rowCount, ends);
    Chunks chunks = blobs.newBlob(new ByteWriter(sorted.length + 16 * chunkCount));
    int[] starts = new int[chunkCount + 1];
    for (int chunk = 0, from = 0; chunk < chunkCount; from = ends[chunk++]) {
      if (compress) {
        Lz4.write(sorted, from, ends[chunk], chunks.out());
      } else {
        Lz4.writePlain(sorted, from, ends[chunk], chunks.out());
      }
      starts[chunk + 1] = chunks.endChunk();
    }
    return new PatchSegment(blobs.create(chunks, List.of(), 1), rowCount, starts, sorted.length);
  }

  /** Leaves the end of each chunk's changes in {@code ends}, which has one place to spare. */
  private static byte[] sortedByChunk(ByteWriter changes, int rowCount, int[] ends) {
    int chunkCount = ends.length - 1;
    byte[] data = changes.array();
    for (int at = 0, end; at < changes.size(); at = end) {
      end = Change.end(data, at + Integer.BYTES);
      ends[1 + Bytes.getInt(data, at) * chunkCount / rowCount] += end - at;
    }
    for (int chunk = 1; chunk < chunkCount; chunk++) {
      ends[chunk] += ends[chunk - 1];
    }
    byte[] sorted = new byte[changes.size()];
    for (int at = 0, end; at < changes.size(); at = end) {
      end = Change.end(data, at + Integer.BYTES);
      int chunk = Bytes.getInt(data, at) * chunkCount / rowCount;
      System.arraycopy(data, at, sorted, ends[chunk], end - at);
      ends[chunk] += end - at;
    }
    return sorted;
  }

  static PatchSegment read(ByteReader in, BlobStore blobs) {
    Blob blob = blobs.open(in);
    int rowCount = in.getCount();
    int[] starts = new int[in.getItemCount() + 1];
    for (int chunk = 1; chunk < starts.length; chunk++) {
      starts[chunk] = starts[chunk - 1] + in.getCount();
    }
    return new PatchSegment(blob, rowCount, starts, in.getCount());
  }

  void write(ByteWriter out) {
    blob.writeReference(out);
    out.putCount(rowCount);
    out.putCount(starts.length - 1);
    for (int chunk = 1; chunk < starts.length; chunk++) {
      out.putCount(starts[chunk] - starts[chunk - 1]);
    }
    out.putCount(bytes);
  }

  /** Appends the changes of the rows from one up to another, and of some rows near them. */
  void copy(int fromRow, int toRow, ByteWriter out) {
    int chunkCount = starts.length - 1;
    int end = (toRow - 1) * chunkCount / rowCount + 1;
    for (int chunk = fromRow * chunkCount / rowCount; chunk < end; ) {
      int stop = Math.min(end, chunk + CHUNKS_PER_READ);
      Window window = blob.readChunks(index -> starts[index], chunk, stop);
      for (; chunk < stop; chunk++) {
        try {
          int length = window.at(starts[chunk]).getCount();
          Lz4.read(window.at(starts[chunk]), 0, length, out);
        } catch (RuntimeException e) {
          throw blob.undecodable(e);
        }
      }
    }
  }
}
