package io.bennu.exec.spill;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.TemporaryFile;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds any number of {@link SpilledRows}, in a {@link TemporaryFile} or while it may in memory.
 * Any thread may use it.
 */
public final class SpillFile implements AutoCloseable {
  private static final AtomicLong WRITTEN = new AtomicLong();

  private final Workspace workspace;
  private final Runnable checkCancelled;
  private final LongConsumer spilled;
  private final MemoryAccount.@Nullable Share memory;
  private final TemporaryFile disk;

  /** What is in memory. The address of each is the complement of its index. */
  private final List<byte @Nullable []> kept = new ArrayList<>();

  private long keptBytes;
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
    this.disk = new TemporaryFile(workspace.folder());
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
  long append(ByteWriter bytes) {
    checkCancelled.run();
    int index = keep(bytes.array());
    if (index >= 0) {
      return ~index;
    }
    long start = disk.append(bytes);
    WRITTEN.addAndGet(bytes.size());
    spilled.accept(bytes.size());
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
    return disk.read(start, count);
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
    disk.close();
  }
}
