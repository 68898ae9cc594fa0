package io.bennu.api.activity;

import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * {@link System#nanoTime} for timing statements. A get reads it four times, which would cost a
 * tenth of the get. So while it is read very often, a thread reads it for everyone each 10 ms.
 */
final class CoarseClock {
  private static final long NOT_TICKING = Long.MIN_VALUE;
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final int TICKS_PER_THREAD = 200;

  /** So many reads within one tick are very often. */
  private static final int MANY_READS = 1024;

  private static final AtomicBoolean HAS_THREAD = new AtomicBoolean();
  private static volatile long ticked = NOT_TICKING;

  /** Races make these a little wrong, which only shifts when the thread starts. */
  private static int reads;

  private static long firstRead;

  private CoarseClock() {}

  /** It may be a tick behind an earlier result. */
  static long nanos() {
    long known = ticked;
    return known != NOT_TICKING ? known : exactly();
  }

  static long millisSince(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(Math.max(0, nanos() - nanos));
  }

  /** By the wall clock as it is set now. */
  static Instant instantOf(long nanos) {
    return Instant.ofEpochMilli(System.currentTimeMillis() - millisSince(nanos));
  }

  private static long exactly() {
    long now = System.nanoTime();
    if (++reads >= MANY_READS) {
      if (now - firstRead < TICK_NANOS && HAS_THREAD.compareAndSet(false, true)) {
        startThread();
      }
      reads = 0;
      firstRead = now;
    }
    return now;
  }

  private static void startThread() {
    try {
      Thread thread = new Thread(null, CoarseClock::tick, "bennu-clock", 0, false);
      thread.setDaemon(true);
      thread.start();
    } catch (OutOfMemoryError e) {
      HAS_THREAD.set(false);
    }
  }

  private static void tick() {
    for (int tick = 0; tick < TICKS_PER_THREAD; tick++) {
      ticked = System.nanoTime();
      LockSupport.parkNanos(TICK_NANOS);
    }
    ticked = NOT_TICKING;
    HAS_THREAD.set(false);
  }
}
