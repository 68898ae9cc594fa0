package io.bennu.engine.compaction;

import java.util.EnumMap;
import java.util.Map;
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

  /** How much a slow compaction still counts after a quick one. */
  private static final double MEMORY = 0.7;

  private final LongSupplier nanoTime;

  /** What the slowest recent compaction of each depth took. */
  private final Map<Depth, Double> nanosPerByte = new EnumMap<>(Depth.class);

  private volatile boolean running;
  private double expectedNanos;
  private Depth depth = Depth.MINOR;
  private long workBytes;
  private long startedAt;
  private long freedAt;
  private long notBefore;
  private double writeNanosPerByte;

  Pace(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** A compaction starts that has so many bytes to go through, or with 0 too few to matter. */
  synchronized void start(Depth depth, long bytes) {
    this.depth = depth;
    workBytes = bytes;
    startedAt = nanoTime.getAsLong();
    noteFreed();
    expectedNanos = bytes * nanosPerByte.getOrDefault(depth, 0.0);
    running = true;
  }

  synchronized void end() {
    running = false;
    if (workBytes > 0) {
      double took = (double) (nanoTime.getAsLong() - startedAt) / workBytes;
      nanosPerByte.merge(depth, took, (earlier, now) -> Math.max(now, MEMORY * earlier));
    }
  }

  /** A compaction that frees memory on its way need not be waited out. */
  synchronized void noteFreed() {
    expectedNanos = 0;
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
        Math.max(expectedNanos - (double) (now - startedAt), (double) (now - freedAt));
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
