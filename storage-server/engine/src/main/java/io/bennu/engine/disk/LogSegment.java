package io.bennu.engine.disk;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * A log file open for appending. It avoids {@link FileChannel}, which an interrupt of any caller
 * would close for all.
 *
 * <pre>
 * record   payload length (4), CRC32C of the payload (4), payload
 * </pre>
 */
final class LogSegment implements AutoCloseable {
  /** Forcing bytes that overwrite zeros changes no file metadata, and takes a third less time. */
  private static final byte[] ZEROS = new byte[256 * 1024];

  private static final int SMALL_WRITE = ZEROS.length / 16;
  private static final int MAX_WRITE = 1 << 20;

  private final RandomAccessFile file;
  private final AsynchronousFileChannel channel;
  private long end;
  private long allocated;
  private boolean unforced;

  /** Cuts the file to {@code end} bytes, and appends from there. */
  LogSegment(Path path, long end) throws IOException {
    this.file = new RandomAccessFile(path.toFile(), "rw");
    this.channel = AsynchronousFileChannel.open(path, StandardOpenOption.WRITE);
    this.end = end;
    this.allocated = end;
    file.setLength(end);
    file.seek(end);
    channel.force(true);
  }

  /** Fills in a record's header. */
  static void seal(ByteWriter record) {
    int length = record.size() - Log.HEADER_BYTES;
    Bytes.setInt(record.array(), 0, length);
    Bytes.setInt(record.array(), Integer.BYTES, checksum(record.array(), Log.HEADER_BYTES, length));
  }

  private static int checksum(byte[] bytes, int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, length);
    return (int) crc.getValue();
  }

  /** Visits the payloads up to the first that is not whole, and returns where that one starts. */
  static int read(byte[] bytes, Consumer<ByteReader> visitor) {
    int at = 0;
    while (isWhole(bytes, at)) {
      int next = at + Log.HEADER_BYTES + Bytes.getInt(bytes, at);
      visitor.accept(new ByteReader(bytes, at + Log.HEADER_BYTES, next));
      at = next;
    }
    return at;
  }

  private static boolean isWhole(byte[] bytes, int at) {
    int room = bytes.length - at - Log.HEADER_BYTES;
    int length = room < 0 ? 0 : Bytes.getInt(bytes, at);
    return length > 0
        && length <= room
        && checksum(bytes, at + Log.HEADER_BYTES, length)
            == Bytes.getInt(bytes, at + Integer.BYTES);
  }

  long size() {
    return end;
  }

  void write(ByteWriter records, boolean willForce) throws IOException {
    unforced = true;
    for (int at = 0; at < records.size(); at += MAX_WRITE) {
      file.write(records.array(), at, Math.min(MAX_WRITE, records.size() - at));
    }
    end += records.size();
    if (willForce && end > allocated && records.size() < SMALL_WRITE) {
      file.write(ZEROS);
      file.seek(end);
      allocated = end + ZEROS.length;
    }
  }

  void force() throws IOException {
    if (unforced) {
      channel.force(false);
      unforced = false;
    }
  }

  /** Leaves exactly the records on the disk. */
  void finish() throws IOException {
    file.setLength(end);
    channel.force(true);
  }

  @Override
  public void close() throws IOException {
    try (file) {
      channel.close();
    }
  }
}
