package io.bennu.engine.commit;

import java.util.function.LongSupplier;

/**
 * Keeps a database's time running after the system's clock was set back. Were it to stand until
 * that has caught up, which may take years, nothing would expire and all commits would share one
 * timestamp. It runs at half speed, so that the two meet again. Any thread may call it.
 */
final class Lead {
  /** At half speed. */
  static final long NANOS_PER_MILLI = 2_000_000;

  private final LongSupplier nanoTime;
  private volatile boolean running;
  private long startMillis;
  private long startNanos;

  Lead(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** The time now, for a database that has reached one well ahead of the system's. */
  synchronized long advance(long reachedMillis, long wallMillis) {
    if (!running) {
      running = true;
      startMillis = reachedMillis;
      startNanos = nanoTime.getAsLong();
      System.getLogger(Lead.class.getName())
          .log(
              System.Logger.Level.WARNING,
              "The system's clock is %d s behind the database's time, which runs at half speed until they meet."
                  .formatted((reachedMillis - wallMillis) / 1000));
    }
    long elapsed = (nanoTime.getAsLong() - startNanos) / NANOS_PER_MILLI;
    return Math.max(reachedMillis, startMillis + elapsed);
  }

  /** Call when the system's clock is no longer far behind. */
  void end() {
    if (running) {
      running = false;
    }
  }
}
