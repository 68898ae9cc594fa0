package io.bennu.avatica.stock;

/**
 * When a frame of one result's rows is to be sent. The first is small, so that it comes soon, and
 * later ones grow, so that a large result takes few round trips.
 */
public final class FrameSize {
  private static final int FIRST_BYTES = 64 << 10;
  private static final int MAX_BYTES = 1 << 20;
  private static final long PATIENCE_NANOS = 50_000_000;

  private int bytes;
  private long deadline;

  public void begin() {
    bytes = bytes == 0 ? FIRST_BYTES : Math.min(MAX_BYTES, bytes * 4);
    deadline = System.nanoTime() + PATIENCE_NANOS;
  }

  public boolean isFull(long frameBytes) {
    return frameBytes >= bytes;
  }

  /** Whether the rows that it has should not wait for slower ones. */
  public boolean isLate() {
    return System.nanoTime() - deadline > 0;
  }
}
