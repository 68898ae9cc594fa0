package io.bennu.cluster.door;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * How a client asks for one answer until it is there. Only its first request waits in the region
 * server. Between the others it pauses for an eighth of the time so far. One thread.
 */
final class Pace {
  private static final long MIN_PAUSE = TimeUnit.MICROSECONDS.toNanos(200);
  private static final long MAX_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

  private final long start = System.nanoTime();
  private boolean first = true;

  /** Returns when the next request is due, and whether that is the first. */
  boolean next() {
    if (first) {
      first = false;
      return true;
    }
    LockSupport.parkNanos(
        Math.max(MIN_PAUSE, Math.min(MAX_PAUSE, (System.nanoTime() - start) / 8)));
    if (Thread.currentThread().isInterrupted()) {
      throw Background.interrupted(new InterruptedException());
    }
    return false;
  }
}
