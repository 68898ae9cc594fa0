package io.bennu.engine.disk;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * A log file open for appending.
 *
 * <pre>
 * record   CRC32C of the rest (4), payload length (4), how much of the file was forced (8), payload
 * </pre>
 */
final class LogSegment implements AutoCloseable {

  /** Written a page at a time, or the kernel would later write them back in larger units too. */
  private static final byte[] ZEROS = new byte[4096];

  private static final int LENGTH = 4;
  private static final int FORCED = 8;

  private final Volume volume;
  private final FileAccess.OpenFile file;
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
  LogSegment(Volume volume, Path path, long number, long end) throws IOException {
    this.volume = volume;
    this.number = number;
    this.file = volume.files().open(path);
    this.end = end;
    this.forcedEnd = end;
    try {
      this.allocated = file.length();
      volume.force(file);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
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

  /** Where the first record starts that is not whole. */
  static int wholeBytes(long number, byte[] bytes) {
    int at = 0;
    while (isWhole(number, bytes, at)) {
      at = next(bytes, at);
    }
    return at;
  }

  /** Visits the payloads of the whole records before the end. */
  static void visit(byte[] bytes, int end, Consumer<ByteReader> visitor) {
    for (int at = 0; at < end; at = next(bytes, at)) {
      if (next(bytes, at) > at + Log.HEADER_BYTES) {
        visitor.accept(new ByteReader(bytes, at + Log.HEADER_BYTES, next(bytes, at)));
      }
    }
  }

  private static int next(byte[] bytes, int record) {
    return record + Log.HEADER_BYTES + Bytes.getInt(bytes, record + LENGTH);
  }

  /** Visits the payloads up to the first that is not whole, and returns where that one starts. */
  static int read(long number, byte[] bytes, Consumer<ByteReader> visitor) {
    int end = wholeBytes(number, bytes);
    visit(bytes, end, visitor);
    return end;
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

  /** How much of the file is known to be on the disk, by the whole records before the end. */
  static int forcedBefore(byte[] bytes, int end) {
    long forced = 0;
    for (int at = 0; at < end; at = next(bytes, at)) {
      forced = Bytes.getLong(bytes, at + FORCED);
    }
    return (int) forced;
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

  long forcedSize() {
    return forcedEnd;
  }

  /** The bytes that can be appended without the file growing. */
  long room() {
    return Math.max(0, allocated - end);
  }

  void write(ByteWriter records) throws IOException {
    file.write(end, records.array(), 0, records.size());
    end += records.size();
    allocated = Math.max(allocated, end);
  }

  /** Has the next write go over what followed this size, none of which was forced. */
  void rewind(long size) {
    end = size;
  }

  /**
   * Writes zeros until it has this much {@link #room}. Forcing bytes that overwrite them changes no
   * file metadata, and takes a third less time.
   */
  void makeRoom(long bytes) throws IOException {
    for (; room() < bytes; allocated += ZEROS.length) {
      file.write(allocated, ZEROS, 0, ZEROS.length);
    }
  }

  void force() {
    if (forcedEnd < end) {
      volume.force(file);
      forcedEnd = end;
    }
  }

  /** Leaves exactly the records on the disk, and if it can an empty one that vouches for them. */
  void finish() throws IOException {
    force();
    ByteWriter last = new ByteWriter(Log.HEADER_BYTES);
    last.reserve(Log.HEADER_BYTES);
    seal(last);
    try {
      write(last);
    } catch (IOException ignored) {
      // A full disk must not keep the segment from being trimmed.
    }
    file.setLength(end);
    allocated = end;
    volume.force(file);
    forcedEnd = end;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
