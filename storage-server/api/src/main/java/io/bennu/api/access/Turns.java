package io.bennu.api.access;

import io.bennu.api.error.SqlError;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A fair queue for each key. It takes memory only while a thread is in it. */
final class Turns {
  private static final class Queue {
    final Semaphore places;
    int threads;

    Queue(int width) {
      places = new Semaphore(width, true);
    }
  }

  private final int width;
  private final Duration patience;
  private final Map<String, Queue> queues = new HashMap<>();

  /** Lets {@code width} threads with one key work at once. */
  Turns(int width, Duration patience) {
    this.width = width;
    this.patience = patience;
  }

  <T> T take(String key, Supplier<T> work) {
    Queue queue = join(key);
    try {
      await(queue.places);
      try {
        return work.get();
      } finally {
        queue.places.release();
      }
    } finally {
      leave(key, queue);
    }
  }

  private void await(Semaphore places) {
    // An interrupt that is already pending should not stop a thread that need not wait.
    if (!places.hasQueuedThreads() && places.tryAcquire()) {
      return;
    }
    try {
      if (!places.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
        throw SqlError.CANNOT_CONNECT.with(
            "Too many passwords are waiting to be checked. Try again later.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlError.CANCELLED.with("The wait for a password's check was interrupted.", e);
    }
  }

  private synchronized Queue join(String key) {
    Queue queue = queues.computeIfAbsent(key, unused -> new Queue(width));
    queue.threads++;
    return queue;
  }

  private synchronized void leave(String key, Queue queue) {
    if (--queue.threads == 0) {
      queues.remove(key);
    }
  }

  synchronized boolean isIdle() {
    return queues.isEmpty();
  }
}
