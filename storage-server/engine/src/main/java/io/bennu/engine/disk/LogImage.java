package io.bennu.engine.disk;

import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The log's segments as they were at one moment. It keeps their files open, so they stay readable
 * while the log grows and is trimmed. One thread at a time, except for {@link #close}.
 */
public final class LogImage implements AutoCloseable {
  /** The JDK reads through a native buffer that each thread keeps. */
  private static final int MAX_READ_BYTES = 128 << 10;

  private final List<Segment> segments = new ArrayList<>();
  private final Runnable onClose;
  private boolean closed;

  /** A segment's whole records. */
  public record Segment(long number, int size, Path path, FileChannel file) {
    /** Refuses if the file lacks those bytes. */
    public byte[] read(int from, int length) {
      byte[] bytes = new byte[length];
      try {
        for (int done = 0; done < length; ) {
          int count = file.read(
              ByteBuffer.wrap(bytes, done, Math.min(MAX_READ_BYTES, length - done)), from + done);
          if (count < 0) {
            throw SqlError.DAMAGED_DATA.with(path + " is cut short at byte " + (from + done) + ".");
          }
          done += count;
        }
      } catch (IOException e) {
        throw DataFolder.failure(path, e);
      }
      return bytes;
    }

    /** Refuses if a record fails its checksum. */
    public byte[] readVerified() {
      byte[] bytes = read(0, size);
      int end = LogSegment.read(number, bytes, record -> {});
      if (end < size) {
        throw SqlError.DAMAGED_DATA.with(path + " is damaged at byte " + end + ".");
      }
      return bytes;
    }
  }

  LogImage(Runnable onClose) {
    this.onClose = onClose;
  }

  void add(long number, long size, Path path) {
    try {
      segments.add(new Segment(number, Math.toIntExact(size), path, FileChannel.open(path)));
    } catch (IOException e) {
      close();
      throw DataFolder.failure(path, e);
    }
  }

  /** Oldest first. */
  public List<Segment> segments() {
    return List.copyOf(segments);
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      for (Segment segment : segments) {
        try {
          segment.file.close();
        } catch (IOException ignored) {
          // Nothing was written through it.
        }
      }
      onClose.run();
    }
  }
}
