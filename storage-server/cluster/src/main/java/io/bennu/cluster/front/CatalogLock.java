package io.bennu.cluster.front;

import io.bennu.api.error.SqlError;
import io.bennu.cluster.oracle.Oracle;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** The oracle's lock of DDL. A front's threads queue for it one by one, as other fronts do. */
final class CatalogLock {
  /** Stands for all sessions of a front. */
  static final long SESSION = -1;

  private static final long CANCEL_POLL_MILLIS = 50;

  private final ReentrantLock turn = new ReentrantLock(true);
  /** Returns what releases it, on the same thread. */
  Runnable acquire(Oracle oracle, BooleanSupplier cancelled) {
    if (turn.isHeldByCurrentThread()) {
      return () -> {};
    }
    awaitTurn(cancelled);
    try {
      oracle.lock(SESSION, Set.of(Oracle.CATALOG), "", cancelled);
    } catch (RuntimeException | Error e) {
      turn.unlock();
      throw e;
    }
    return () -> release(oracle);
  }

  private void awaitTurn(BooleanSupplier cancelled) {
    try {
      while (!turn.tryLock(CANCEL_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        if (cancelled.getAsBoolean()) {
          throw SqlError.CANCELLED.with("Cancelled while waiting for another process's DDL.");
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlError.CANCELLED.with("Interrupted while waiting for another process's DDL.", e);
    }
  }

  private void release(Oracle oracle) {
    try {
      oracle.unlock(SESSION);
    } finally {
      turn.unlock();
    }
  }
}
