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
 * record   CRC32C of the rest (4), payload length (4), how much of the file was forced (8), payload
 * </pre>
 */
final class LogSegment implements AutoCloseable {
  /** Forcing bytes that overwrite zeros changes no file metadata, and takes a third less time. */
  private static final int ZEROS_AHEAD = 1 << 20;

  /** Written a page at a time, or the kernel would later write them back in larger units too. */
  private static final byte[] ZEROS = new byte[4096];

  private static final int SMALL_WRITE = 16 << 10;
  private static final int MAX_WRITE = 1 << 20;
  private static final int LENGTH = 4;
  private static final int FORCED = 8;

  private final RandomAccessFile file;
  private final AsynchronousFileChannel channel;
  private final long number;
  private long end;
  private long allocated;
  private long forcedEnd;

  /**
   * Appends from {@code end} on. What the file holds beyond that must not be this segment's
   * records.
   *
   * @param number the segment's name. Checksums depend on it, so a reused file's old records do not
   *     count.
   */
  LogSegment(Path path, long number, long end) throws IOException {
    this.number = number;
    this.file = new RandomAccessFile(path.toFile(), "rw");
    this.channel = AsynchronousFileChannel.open(path, StandardOpenOption.WRITE);
    this.end = end;
    this.allocated = file.length();
    this.forcedEnd = end;
    file.seek(end);
    channel.force(true);
  }

  /** Fills in the header of a record that is about to be written. */
  void seal(ByteWriter record) {
    byte[] bytes = record.array();
    Bytes.setInt(bytes, LENGTH, record.size() - Log.HEADER_BYTES);
    Bytes.setLong(bytes, FORCED, forcedEnd);
    Bytes.setInt(bytes, 0, checksum(number, bytes, 0, record.size()));
  }

  private static int checksum(long number, byte[] bytes, int start, int end) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, start + LENGTH, end - start - LENGTH);
    return (int) (crc.getValue() ^ Bytes.mix(number));
  }

  /** Visits the payloads up to the first that is not whole, and returns where that one starts. */
  static int read(long number, byte[] bytes, Consumer<ByteReader> visitor) {
    int at = 0;
    while (isWhole(number, bytes, at)) {
      int next = at + Log.HEADER_BYTES + Bytes.getInt(bytes, at + LENGTH);
      if (next > at + Log.HEADER_BYTES) {
        visitor.accept(new ByteReader(bytes, at + Log.HEADER_BYTES, next));
      }
      at = next;
    }
    return at;
  }

  /**
   * Whether a later record says that the disk held this byte, which then is damaged and not torn.
   */
  static boolean wasForced(long number, byte[] bytes, int position) {
    for (int at = position + 1; at <= bytes.length - Log.HEADER_BYTES; at++) {
      long forced = Bytes.getLong(bytes, at + FORCED);
      if (forced > position && forced <= at && isWhole(number, bytes, at)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isWhole(long number, byte[] bytes, int at) {
    int room = bytes.length - at - Log.HEADER_BYTES;
    int length = room < 0 ? -1 : Bytes.getInt(bytes, at + LENGTH);
    return length >= 0
        && length <= room
        && checksum(number, bytes, at, at + Log.HEADER_BYTES + length) == Bytes.getInt(bytes, at);
  }

  long size() {
    return end;
  }

  void write(ByteWriter records, boolean willForce) throws IOException {

    for (int at = 0; at < records.size(); at += MAX_WRITE) {
      file.write(records.array(), at, Math.min(MAX_WRITE, records.size() - at));
    }
    end += records.size();
    if (willForce && end > allocated && records.size() < SMALL_WRITE) {
      for (allocated = end; allocated < end + ZEROS_AHEAD; allocated += ZEROS.length) {
        file.write(ZEROS);
      }
      file.seek(end);
    }
  }

  void force() throws IOException {
    if (forcedEnd < end) {
      channel.force(false);
      forcedEnd = end;
    }
  }

  /** Leaves exactly the records on the disk, and an empty one that vouches for them. */
  void finish() throws IOException {
    force();
    ByteWriter last = new ByteWriter(Log.HEADER_BYTES);
    last.reserve(Log.HEADER_BYTES);
    seal(last);
    write(last, false);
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
