package io.bennu.engine.disk;

import io.bennu.api.io.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that tells how many batches RocksDB has forced, at least. RocksDB takes damage to its own
 * log for a torn write, and opens without all that follows it; this tells the two apart. The file
 * itself is never forced, since a count that is behind or unreadable is only a weaker check.
 *
 * <pre>
 * file  the count (8), a hash of it (8)
 * </pre>
 */
final class ForcedWrites implements AutoCloseable {
  private final Path path;
  private final FileAccess.OpenFile file;
  private long noted;

  ForcedWrites(Path path, FileAccess files) {
    this.path = path;
    try {
      byte[] bytes = Files.exists(path) ? Files.readAllBytes(path) : new byte[0];
      boolean whole = bytes.length == 2 * Long.BYTES
          && Bytes.getLong(bytes, Long.BYTES) == Bytes.mix(Bytes.getLong(bytes, 0));
      this.noted = whole ? Bytes.getLong(bytes, 0) : 0;
      if (!whole && bytes.length > 0) {
        DataFolder.warnOfUnreadableNote(path);
      }
      this.file = files.open(path);
    } catch (IOException e) {
      throw DataFolder.failure(path, e);
    }
  }

  long count() {
    return noted;
  }

  /** Call once so many are on the disk. One thread at a time. */
  void note(long count) {
    byte[] bytes = new byte[2 * Long.BYTES];
    noted = count;
    Bytes.setLong(bytes, 0, count);
    Bytes.setLong(bytes, Long.BYTES, Bytes.mix(count));
    try {
      file.write(0, bytes, 0, bytes.length);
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
