package io.bennu.hbase.server;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Notices that the process has stood still, as in a long collection. HBase may then have given its
 * regions to others, and lets it serve their old rows until it hears of that. Any thread may call
 * it.
 */
final class Pauses {
  /** ZooKeeper grants no longer session by default, whatever HBase asks for. */
  private static final long MOST_SESSION_MILLIS = 40_000;

  private static final long TICK_MILLIS = 500;

  /** By then ZooKeeper or the master has told a dead server to stop. */
  private static final long DOUBT_NANOS = Duration.ofSeconds(5).toNanos();

  private final LongSupplier nanos;
  private final long longestNanos;
  private volatile long lastTick;
  private volatile long doubtEnds;

  Pauses(LongSupplier nanos, long sessionMillis) {
    this.nanos = nanos;
    longestNanos = TimeUnit.MILLISECONDS.toNanos(
        Math.max(2 * TICK_MILLIS, Math.min(sessionMillis, MOST_SESSION_MILLIS) / 2));
    lastTick = nanos.getAsLong();
    doubtEnds = lastTick;
  }

  /** Ticks for as long as the process lives. */
  void watch() {
    tick();
    CompletableFuture.delayedExecutor(TICK_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(this::watch);
  }

  void tick() {
    long now = nanos.getAsLong();
    if (now - lastTick > longestNanos) {
      doubtEnds = now + DOUBT_NANOS;
    }
    lastTick = now;
  }

  /** Whether the server's regions may be another's by now. */
  boolean leaveDoubt() {
    long now = nanos.getAsLong();
    return now - lastTick > longestNanos || now - doubtEnds < 0;
  }
}
