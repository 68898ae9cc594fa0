package io.bennu.engine.compaction;

import java.util.function.LongSupplier;

/**
 * Spreads the room that deltas have left over the time that the running compaction will probably
 * still take, so that writers who outrun it go evenly, and do not sprint and then stop. Any thread
 * may call it.
 */
final class Pace {
  static final long MAX_DELAY_NANOS = 400_000_000;

  /** Writers that have been slower than the pace may catch up by this much. */
  private static final long CREDIT_NANOS = 100_000_000;

  /** A commit waits for no more than this many of its own size, whatever others have written. */
  private static final int MAX_WRITERS = 64;

  private final LongSupplier nanoTime;
  private volatile boolean running;
  private long flushedBytes;
  private long startedAt;
  private long freedAt;
  private long notBefore;
  private double flushNanosPerByte;
  private double writeNanosPerByte;

  Pace(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** A compaction starts, as a flush of so many bytes, or with 0 as one of unknown length. */
  synchronized void start(long bytes) {
    flushedBytes = bytes;
    startedAt = nanoTime.getAsLong();
    noteFreed();
    running = true;
  }

  synchronized void end() {
    running = false;
    if (flushedBytes > 0) {
      flushNanosPerByte = (double) (nanoTime.getAsLong() - startedAt) / flushedBytes;
    }
  }

  synchronized void noteFreed() {
    freedAt = nanoTime.getAsLong();
    notBefore = freedAt - CREDIT_NANOS;
  }

  boolean isRunning() {
    return running;
  }

  /** A compaction that is overdue is taken to need as long again. */
  synchronized void noteWritten(long bytes, long roomBytes) {
    long now = nanoTime.getAsLong();
    double remaining =
        Math.max(flushNanosPerByte * flushedBytes - (double) (now - startedAt), (double) (now - freedAt));
    writeNanosPerByte = remaining / (double) Math.max(1, roomBytes);
    double owed = (double) Math.max(notBefore - now, -CREDIT_NANOS) + bytes * writeNanosPerByte;
    notBefore = now + (long) Math.min(owed, MAX_DELAY_NANOS);
  }

  /** How long to hold back a commit that will add about so many bytes. */
  synchronized long delayNanos(long bytes) {
    long fair = (long) (MAX_WRITERS * bytes * writeNanosPerByte);
    return Math.max(0, Math.min(notBefore - nanoTime.getAsLong(), fair));
  }
}
