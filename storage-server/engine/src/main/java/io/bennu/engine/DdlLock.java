package io.bennu.engine;

import io.bennu.api.error.SqlError;
import io.bennu.engine.shared.Cluster;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Held to read the catalog for the rules of DDL, and to change it. Its holder is alone in all
 * processes, has the newest catalog, and may take it again. Taken before the commit lock.
 */
final class DdlLock {
  private static final long POLL_MILLIS = 50;

  private final @Nullable Cluster cluster;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition freed = lock.newCondition();

  DdlLock(@Nullable Cluster cluster) {
    this.cluster = cluster;
  }

  void run(Runnable action) {
    run(() -> false, action);
  }

  void run(BooleanSupplier cancelled, Runnable action) {
    runWhenFree(cancelled, () -> {
      action.run();
      return true;
    });
  }

  /** Makes attempts under the lock, which others have in between, until one gives a result. */
  <T> T runWhenFree(BooleanSupplier cancelled, Supplier<@Nullable T> attempt) {
    while (true) {
      Runnable release = cluster == null ? () -> {} : cluster.lockCatalog(cancelled);
      lock.lock();
      try {
        T result;
        try {
          result = attempt.get();
        } finally {
          release.run();
        }
        if (result != null) {
          return result;
        }
        await(cancelled);
      } finally {
        lock.unlock();
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  private void await(BooleanSupplier cancelled) {
    try {
      freed.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
      throw SqlError.CANCELLED.with(
          "Cancelled while waiting for the table to be filled, or for an index or a constraint to be added to it. Nothing was changed.");
    }
  }

  /** Has those who wait in this process try again at once. */
  void wakeWaiters() {
    lock.lock();
    try {
      freed.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
