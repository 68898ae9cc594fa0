package io.bennu.api.io;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.FileErrors;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Records with checksums, in a file that only its user can read. The first write creates it, and it
 * loses its name as it opens, so not even a crash leaves it behind. Any thread may use it.
 */
public final class TemporaryFile implements AutoCloseable {
  /** The JDK keeps a native buffer for each thread, as large as its largest read or write. */
  private static final int MAX_TRANSFER = 128 << 10;

  private final Path folder;
  private final AtomicLong length = new AtomicLong();
  private @Nullable FileChannel channel;
  private boolean closed;

  public TemporaryFile(Path folder) {
    this.folder = folder;
  }

  /** For work that has no database folder. */
  public static Path systemFolder() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  synchronized FileChannel channel() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    } else if (channel == null) {
      channel = open(Files.createTempFile(folder, "bennu-", ".spill"));
    }
    return channel;
  }

  private static FileChannel open(Path path) throws IOException {
    try {
      return FileChannel.open(
          path,
          StandardOpenOption.READ,
          StandardOpenOption.WRITE,
          StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      Files.deleteIfExists(path);
      throw e;
    }
  }

  /** Returns where the record starts. The writer holds the same bytes afterwards. */
  public long append(ByteWriter record) {
    int count = record.size();
    long start = length.getAndAdd((long) count + Integer.BYTES);
    record.reserve(Integer.BYTES);
    Bytes.setInt(record.array(), count, checksum(start, record.array(), count));
    try {
      for (int done = 0; done < record.size(); ) {
        done += channel().write(part(record.array(), done, record.size()), start + done);
      }
    } catch (IOException e) {
      throw failure(e);
    } finally {
      record.truncate(count);
    }
    return start;
  }

  /** An array that starts with the record, which has this place and size. */
  public byte[] read(long start, int count) {
    byte[] bytes = new byte[count + Integer.BYTES];
    try {
      for (int done = 0, read; done < bytes.length; done += read) {
        read = channel().read(part(bytes, done, bytes.length), start + done);
        if (read < 0) {
          throw damaged(start);
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    if (Bytes.getInt(bytes, count) != checksum(start, bytes, count)) {
      throw damaged(start);
    }
    return bytes;
  }

  /** It depends on the place, so that one record cannot pass for another. */
  private static int checksum(long start, byte[] bytes, int count) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, count);
    return (int) (crc.getValue() ^ Bytes.mix(start));
  }

  private static ByteBuffer part(byte[] bytes, int from, int to) {
    return ByteBuffer.wrap(bytes, from, Math.min(MAX_TRANSFER, to - from));
  }

  private BennuException damaged(long start) {
    return SqlError.DAMAGED_DATA.with(
        "A temporary file in %s is damaged from byte %d on. Check that disk, and run the statement or its transaction again."
            .formatted(folder, start));
  }

  private BennuException failure(IOException e) {
    if (e instanceof ClosedChannelException) {
      // An interrupt closes the channel.
      return SqlError.CANCELLED.with("The statement was interrupted.", e);
    }
    return FileErrors.of(e)
        .with(
            "Cannot keep rows that do not fit in memory in a temporary file in %s (%s). Check that it is a writable folder with free space."
                .formatted(folder, e.getMessage()),
            e);
  }

  /** Frees its space. Safe to call twice. */
  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      // Nothing in it is wanted any more, and the descriptor is released either way.
    }
  }
}
