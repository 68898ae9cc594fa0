package io.bennu.engine.disk;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A file that names the segments which the log must have, so that the loss of one is noticed. It
 * may lack the newest, or be unreadable, after a crash; that is only a weaker check.
 *
 * <pre>
 * file  for each segment its number (8) and least size (8); a hash of them all (8)
 * </pre>
 */
final class SegmentList {
  private static final int ENTRY_BYTES = 2 * Long.BYTES;

  private final Path path;
  private final FileAccess files;

  /** What the file says, or null if that is not known. */
  private @Nullable Map<Long, Long> listed;

  SegmentList(Path path, FileAccess files) {
    this.path = path;
    this.files = files;
  }

  /** The least size of each segment, by its number. */
  Map<Long, Long> read() throws IOException {
    byte[] bytes = Files.exists(path) ? Files.readAllBytes(path) : new byte[0];
    int end = bytes.length - Long.BYTES;
    Map<Long, Long> sizes = new TreeMap<>();
    if (end % ENTRY_BYTES == 0 && Bytes.getLong(bytes, end) == Bytes.hash(bytes, 0, end)) {
      for (int at = 0; at < end; at += ENTRY_BYTES) {
        sizes.put(Bytes.getLong(bytes, at), Bytes.getLong(bytes, at + Long.BYTES));
      }
      listed = sizes;
    } else if (bytes.length > 0) {
      DataFolder.warnOfUnreadableNote(path);
    }
    return sizes;
  }

  /** Lists more, or longer, segments. Their names, and so many of their bytes, must be durable. */
  void note(NavigableMap<Long, Long> sizes) {
    try {
      if (!sizes.equals(listed)) {
        write(sizes, false);
      }
    } catch (IOException ignored) {
      // As after a crash, and no reason to refuse a commit or an opening.
    }
  }

  /** Lists fewer segments, durably, so that the others may be deleted. */
  void shorten(NavigableMap<Long, Long> sizes) throws IOException {
    write(sizes, true);
  }

  private void write(NavigableMap<Long, Long> sizes, boolean force) throws IOException {

    ByteWriter out = new ByteWriter(ENTRY_BYTES * (sizes.size() + 1));
    sizes.forEach((number, size) -> {
      out.putLong(number);
      out.putLong(size);
    });
    out.putLong(Bytes.hash(out.array(), 0, out.size()));
    listed = null;
    try (FileAccess.OpenFile file = files.open(path)) {
      file.write(0, out.array(), 0, out.size());
      file.setLength(out.size());
      if (force) {
        file.force();
      }
    }
    listed = Map.copyOf(sizes);
  }
}
