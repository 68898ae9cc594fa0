package io.bennu.exec.spill;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.FileErrors;
import io.bennu.api.error.SqlError;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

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
  private final LongConsumer spilled;
  private final MemoryAccount.@Nullable Share memory;
  private final AtomicLong length = new AtomicLong();

  /** What is in memory. The address of each is the complement of its index. */
  private final List<byte @Nullable []> kept = new ArrayList<>();

  private long keptBytes;
  private @Nullable FileChannel channel;
  private volatile boolean closed;

  /** With a share, it goes to disk only when it has half of the memory that it could have. */
  SpillFile(
      Workspace workspace,
      Runnable checkCancelled,
      LongConsumer spilled,
      MemoryAccount.@Nullable Share memory) {
    this.workspace = workspace;
    this.checkCancelled = checkCancelled;
    this.spilled = spilled;
    this.memory = memory;
  }

  private synchronized FileChannel channel() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    } else if (channel == null) {
      channel = open(Files.createTempFile(workspace.folder(), "bennu-", ".spill"));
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

  /** The bytes that this process has spilled since it started. */
  public static long bytesWritten() {
    return WRITTEN.get();
  }

  Workspace workspace() {
    return workspace;
  }

  boolean prefersMemory() {
    return memory != null;
  }

  /** Returns the address of the bytes, whose array it may keep. */
  long append(byte[] bytes, int count) {
    checkCancelled.run();
    int index = keep(bytes);
    if (index >= 0) {
      return ~index;
    }
    long start = length.getAndAdd(count);
    try {
      for (int done = 0; done < count; ) {
        done += channel().write(part(bytes, done, count), start + done);
      }
    } catch (IOException e) {
      throw failure(e);
    }
    WRITTEN.addAndGet(count);
    spilled.accept(count);
    return start;
  }

  /** Negative if the bytes must go to disk. */
  private synchronized int keep(byte[] bytes) {
    long total = keptBytes + Footprint.of(bytes.length);
    if (memory == null || closed || total > memory.room() / 2 || !memory.tryResize(total)) {
      return -1;
    }
    keptBytes = total;
    kept.add(bytes);
    return kept.size() - 1;
  }

  /** Frees the memory, if any, of bytes that will not be read again. */
  synchronized void forget(long address) {
    if (address < 0 && memory != null && !closed) {
      keptBytes -= Footprint.of(requireNonNull(kept.set((int) ~address, null)).length);
      memory.resize(keptBytes);
    }
  }

  /** The array may be longer than what was appended. */
  byte[] read(long start, int count) {
    checkCancelled.run();
    if (start < 0) {
      synchronized (this) {
        return requireNonNull(kept.get((int) ~start));
      }
    }
    byte[] bytes = new byte[count];
    try {
      for (int done = 0; done < count; ) {
        int read = channel().read(part(bytes, done, count), start + done);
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
    return FileErrors.of(e)
        .with(
            "Cannot keep rows that do not fit in memory in a temporary file in %s (%s). Check that it is a writable folder with free space."
                .formatted(workspace.folder(), e.getMessage()),
            e);
  }

  boolean isClosed() {
    return closed;
  }

  /** Frees its memory and its space on disk. Safe to call twice. */
  @Override
  public synchronized void close() {
    closed = true;
    kept.clear();
    if (memory != null) {
      memory.resize(0);
    }
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      // Nothing in it is wanted any more, and the descriptor is released either way.
    }
  }
}
