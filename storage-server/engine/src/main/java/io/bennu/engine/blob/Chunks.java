package io.bennu.engine.blob;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.util.zip.CRC32C;

/**
 * A blob that is being written. It is a row of chunks, each of which can be read and checked alone:
 * it ends with the CRC32C of its bytes, XORed with a hash of the blob's id and the chunk's start.
 */
public final class Chunks {
  private final long blobId;
  private final ByteWriter out;
  private int chunkStart;

  Chunks(long blobId, ByteWriter out) {
    this.blobId = blobId;
    this.out = out;
    out.truncate(0);
  }

  long blobId() {
    return blobId;
  }

  public ByteWriter out() {
    return out;
  }

  /** Makes a chunk of what was written since the last, and returns where the next starts. */
  public int endChunk() {
    int at = out.reserve(Integer.BYTES);
    Bytes.setInt(out.array(), at, checksum(out.array(), chunkStart, at, blobId, chunkStart));
    chunkStart = out.size();
    return chunkStart;
  }

  /** Checks {@code data[from .. to)}, which was read from {@code start} in the blob. */
  static boolean isIntact(byte[] data, int from, int to, long blobId, int start) {
    int end = to - Integer.BYTES;
    return Bytes.getInt(data, end) == checksum(data, from, end, blobId, start);
  }

  private static int checksum(byte[] data, int from, int to, long blobId, int start) {
    CRC32C crc = new CRC32C();
    crc.update(data, from, to - from);
    return (int) (crc.getValue() ^ Bytes.mix(Bytes.mix(blobId) + start));
  }
}
