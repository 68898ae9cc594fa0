package io.bennu.engine;

import io.bennu.engine.commit.SharedTimeline;
import io.bennu.engine.commit.Timeline;
import java.util.concurrent.locks.LockSupport;

/** Makes a read of the past repeat. */
final class Settling {
  private static final long PAUSE_NANOS = 50_000;

  private Settling() {}

  /**
   * Returns once every commit that the clock dates below the bound is in. If the bound takes in the
   * millisecond that is running, that means waiting for its end. A later bound cannot be settled.
   */
  static void below(long before, Timeline timeline) {
    if (!(timeline instanceof SharedTimeline)) {
      timeline.clock().moveOnFrom(before - 1);
      while (System.currentTimeMillis() == before - 1) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
    timeline.settle(before);
  }
}
