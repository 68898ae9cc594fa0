package io.bennu.engine.disk;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.Bytes;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/**
 * A file that tells how many edits RocksDB has forced, at least. RocksDB takes damage to its own
 * log for a torn write, and opens without all that follows it; this tells the two apart. The file
 * itself is never forced, since a count that is behind or unreadable is only a weaker check.
 *
 * <pre>
 * file  the count (8), a hash of it (8)
 * </pre>
 */
final class ForcedWrites implements AutoCloseable {
  private final Path path;
  private final RandomAccessFile file;

  ForcedWrites(Path path) {
    this.path = path;
    try {
      this.file = new RandomAccessFile(path.toFile(), "rw");
    } catch (IOException e) {
      throw DataFolder.failure(path, e);
    }
  }

  /** Refuses entries that have fewer edits than were forced. */
  void requireAllIn(Path entries, long count) {
    byte[] bytes = new byte[2 * Long.BYTES];
    try {
      if (file.read(bytes) == bytes.length
          && Bytes.getLong(bytes, Long.BYTES) == Bytes.mix(Bytes.getLong(bytes, 0))
          && count < Bytes.getLong(bytes, 0)) {
        throw SqlError.DAMAGED_DATA.with(
            "A file in " + entries + " is damaged or missing. Restore the folder from a copy.");
      }
    } catch (IOException e) {
      throw DataFolder.failure(path, e);
    }
  }

  /** Call once so many are on the disk. One thread at a time. */
  void note(long count) {
    byte[] bytes = new byte[2 * Long.BYTES];
    Bytes.setLong(bytes, 0, count);
    Bytes.setLong(bytes, Long.BYTES, Bytes.mix(count));
    try {
      file.seek(0);
      file.write(bytes);
    } catch (IOException ignored) {
      // The edits are durable, so their write must not be reported as failed.
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw DataFolder.failure(path, e);
    }
  }
}
