package io.bennu.rpc.wire;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Polls a socket for a moment before its thread goes to sleep, since waking a thread takes longer
 * than a key lookup does. It polls only while the other side has been answering within that moment,
 * gives way to any thread that can run, and leaves half of the cores alone. One thread at a time.
 */
public final class Spinner {
  private static final long MOMENT_NANOS = 200_000;

  /** After a poll in vain, so many waits go without one. */
  private static final int MAX_PAUSE = 256;

  /**
   * The same after giving way to a thread that kept the core. That costs milliseconds, where a
   * sleeping thread would have been woken ahead of it.
   */
  private static final int BUSY_PAUSE = 1024;

  private static final int MAX_POLLING = Runtime.getRuntime().availableProcessors() / 2;
  private static final AtomicInteger POLLING = new AtomicInteger();

  /** Looks without waiting, and returns how much is ready. */
  public interface Poll<E extends Exception> {
    int ready() throws E;
  }

  private int pause;
  private int waitsToSkip;

  /** Returns how much became ready, or 0 if the caller should sleep. */
  public <E extends Exception> int spin(Poll<E> poll) throws E {
    if (waitsToSkip > 0) {
      waitsToSkip--;
      return 0;
    }
    int ready = 0;
    long end = System.nanoTime() + MOMENT_NANOS;
    try {
      if (POLLING.incrementAndGet() <= MAX_POLLING) {
        ready = pollUntil(end, poll);
      }
    } finally {
      POLLING.decrementAndGet();
    }
    if (System.nanoTime() - end > MOMENT_NANOS) {
      pause = BUSY_PAUSE;
      waitsToSkip = pause;
    } else if (ready > 0) {
      pause = Math.min(MAX_PAUSE, pause / 2);
    } else {
      pause = Math.min(MAX_PAUSE, 2 * pause + 1);
      waitsToSkip = pause;
    }
    return ready;
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler's taking the hint.
  private static <E extends Exception> int pollUntil(long end, Poll<E> poll) throws E {
    int ready = poll.ready();
    while (ready == 0 && System.nanoTime() - end < 0) {
      Thread.yield();
      ready = poll.ready();
    }
    return ready;
  }
}
