package io.bennu.engine.disk;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads files by position, and keeps a bounded number of them open. Any thread may call it. */
final class PageReader implements AutoCloseable {
  private static final int MAX_OPEN_FILES = 1024;

  /** The JDK reads through a native buffer that each thread keeps, as large as its largest read. */
  private static final int MAX_READ_BYTES = 128 << 10;

  private final IntFunction<Path> paths;
  private final Cache<Integer, FileChannel> channels = Caffeine.newBuilder()
      .executor(Runnable::run)
      .maximumSize(MAX_OPEN_FILES)
      .<Integer, FileChannel>removalListener((file, channel, cause) -> close(channel))
      .build();

  /** Recording each use would cost more than reopening a file now and then. */
  private final Policy<Integer, FileChannel> quietly = channels.policy();

  private boolean closed;

  PageReader(IntFunction<Path> paths) {
    this.paths = paths;
  }

  /**
   * Returns false if the file is missing or too short. An interrupt closes a channel for all of its
   * readers, so each then opens it again, and the thread's flag is set only afterwards.
   */
  boolean read(int file, long position, int length, byte[] target) throws IOException {
    boolean interrupted = false;
    try {
      for (int done = 0; done < length; ) {
        interrupted |= Thread.interrupted();
        FileChannel channel = channel(file);
        try {
          int count = channel.read(
              ByteBuffer.wrap(target, done, Math.min(MAX_READ_BYTES, length - done)),
              position + done);
          if (count < 0) {
            return false;
          }
          done += count;
        } catch (ClosedChannelException e) {
          channels.asMap().remove(file, channel);
        }
      }
      return true;
    } catch (NoSuchFileException e) {
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private FileChannel channel(int file) throws IOException {
    FileChannel channel = quietly.getIfPresentQuietly(file);
    return channel == null ? open(file) : channel;
  }

  private synchronized FileChannel open(int file) throws IOException {
    if (closed) {
      throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
    }
    FileChannel channel = channels.getIfPresent(file);
    if (channel == null) {
      channel = FileChannel.open(paths.apply(file));
      channels.put(file, channel);
    }
    return channel;
  }

  /** Leaves no channel to the file, which would keep its space in use. */
  synchronized void delete(int file, FileAccess files) throws IOException {
    channels.invalidate(file);
    files.delete(paths.apply(file));
  }

  private static void close(@Nullable FileChannel channel) {
    try {
      requireNonNull(channel).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    channels.invalidateAll();
  }
}
