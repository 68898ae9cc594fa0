package io.bennu.engine.heat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/**
 * A random sample of some operations, in their order. Each has the same chance to be in it, which
 * halves whenever it is full. Any thread may use it.
 */
final class Sample {
  static final int OWN_BYTES = 160;

  private static final int FULL_BYTES = 64 << 10;
  private static final int THIN = 128;

  /** An operation, and how many it stands for. */
  record Weighted(Touch touch, long weight) {}

  private final List<Touch> touches = new ArrayList<>(1);
  private final AtomicLong periodBytes;
  private long bytes;

  /** One operation in this many is kept. A power of two. */
  private volatile long weight = 1;

  /** It keeps {@code periodBytes} up to date with what its keys take. */
  Sample(AtomicLong periodBytes) {
    this.periodBytes = periodBytes;
  }

  long weight() {
    return weight;
  }

  /**
   * Considers each of some operations, and makes only those that it keeps.
   *
   * @param passed each had one chance in this many to get here; at most the weight
   * @param tight whether memory is short
   */
  void offer(int count, long passed, boolean tight, IntFunction<Touch> operations) {
    long seen = weight;
    for (long at = skip(seen / passed); at < count; at += 1 + skip(seen / passed)) {
      add(operations.apply((int) at), seen, tight);
      seen = weight;
    }
  }

  /** How many to pass over. A fixed stride could fall in step with a pattern in the keys. */
  private static long skip(long oneIn) {
    return oneIn <= 1
        ? 0
        : (long)
            (Math.log(1 - ThreadLocalRandom.current().nextDouble()) / Math.log1p(-1.0 / oneIn));
  }

  private synchronized void add(Touch touch, long chosenAtWeight, boolean tight) {
    if (ThreadLocalRandom.current().nextLong(weight) < chosenAtWeight) {
      touches.add(touch);
      resize(bytes + touch.byteSize());
      while ((tight && touches.size() > THIN) || bytes > FULL_BYTES) {
        halve();
      }
    }
  }

  /** Leaves little more than is needed to see a hot spot. */
  synchronized void thin() {
    while (touches.size() > THIN) {
      halve();
    }
  }

  private void halve() {
    weight = 2 * weight;
    touches.removeIf(any -> ThreadLocalRandom.current().nextBoolean());
    resize(touches.stream().mapToLong(Touch::byteSize).sum());
  }

  private void resize(long next) {
    periodBytes.addAndGet(next - bytes);
    bytes = next;
  }

  synchronized void addTo(List<Weighted> all) {
    touches.forEach(touch -> all.add(new Weighted(touch, weight)));
  }
}
