package io.bennu.bench.client;

import java.io.Serializable;
import java.time.Duration;

/**
 * What every contestant is asked to do.
 *
 * @param rows of the largest table; the others hold shares of it
 * @param scale of TPC-H
 * @param box how long one operation is repeated for; loads and warm-ups get multiples of it
 * @param forced whether a commit must reach the disk, and not only the operating system
 */
public record Job(int rows, double scale, long seed, Duration box, boolean forced)
    implements Serializable {
  public static final int MIN_ROWS = 1_000;

  /** The longest that one statement may take: 5 s, and more for more than the default sizes. */
  public Duration limit() {
    return Duration.ofMillis((long) (5_000 * Math.max(1, Math.max(rows / 1e6, 10 * scale))));
  }
}
