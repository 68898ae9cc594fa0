package io.bennu.api.activity;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Times one kind of work for the metrics. It reads no clock unless somebody listens. */
public final class Stopwatch {
  private static final long UNTIMED = Long.MIN_VALUE;

  private volatile @Nullable LongConsumer listener;

  /** The listener is told the nanoseconds of each piece of work, on the thread that did it. */
  public void setListener(LongConsumer nanos) {
    listener = nanos;
  }

  /** Give the result to {@link #stop} if the work succeeds. */
  public long start() {
    return listener == null ? UNTIMED : System.nanoTime();
  }

  public void stop(long started) {
    LongConsumer known = listener;
    if (known != null && started != UNTIMED) {
      known.accept(System.nanoTime() - started);
    }
  }
}
