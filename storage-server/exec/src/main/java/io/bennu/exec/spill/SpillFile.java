package io.bennu.exec.spill;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A temporary file that only its user can read, and that holds any number of {@link SpilledRows}.
 * It loses its name as it opens, so not even a crash leaves it behind. Any thread may use it.
 */
public final class SpillFile implements AutoCloseable {
  /** The JDK keeps a native buffer for each thread, as large as its largest read or write. */
  private static final int MAX_TRANSFER = 128 << 10;

  private static final AtomicLong WRITTEN = new AtomicLong();

  private final Workspace workspace;
  private final Runnable checkCancelled;
  private final FileChannel channel;
  private final AtomicLong length = new AtomicLong();

  SpillFile(Workspace workspace, Runnable checkCancelled) {
    this.workspace = workspace;
    this.checkCancelled = checkCancelled;
    try {
      this.channel = open(Files.createTempFile(workspace.folder(), "bennu-", ".spill"));
    } catch (IOException e) {
      throw failure(e);
    }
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

  /** The bytes that this process has spilled since it started. */
  public static long bytesWritten() {
    return WRITTEN.get();
  }

  Workspace workspace() {
    return workspace;
  }

  /** Returns where the bytes start. */
  long append(byte[] bytes, int count) {
    checkCancelled.run();
    long start = length.getAndAdd(count);
    try {
      for (int done = 0; done < count; ) {
        done += channel.write(part(bytes, done, count), start + done);
      }
    } catch (IOException e) {
      throw failure(e);
    }
    WRITTEN.addAndGet(count);
    return start;
  }

  byte[] read(long start, int count) {
    checkCancelled.run();
    byte[] bytes = new byte[count];
    try {
      for (int done = 0; done < count; ) {
        int read = channel.read(part(bytes, done, count), start + done);
        if (read < 0) {
          throw new EOFException("it ends early");
        }
        done += read;
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return bytes;
  }

  private static ByteBuffer part(byte[] bytes, int from, int to) {
    return ByteBuffer.wrap(bytes, from, Math.min(MAX_TRANSFER, to - from));
  }

  private BennuException failure(IOException e) {
    if (e instanceof ClosedChannelException) {
      // An interrupt closes the channel.
      return SqlError.CANCELLED.with("The statement was interrupted.", e);
    }
    return SqlError.STORAGE_FAILURE.with(
        "Cannot keep rows that do not fit in memory in a temporary file in %s (%s). Check that it is a writable folder with free space."
            .formatted(workspace.folder(), e.getMessage()),
        e);
  }

  boolean isClosed() {
    return !channel.isOpen();
  }

  /** Frees the space on disk. Safe to call twice. */
  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      // Nothing in it is wanted any more, and the descriptor is released either way.
    }
  }
}
