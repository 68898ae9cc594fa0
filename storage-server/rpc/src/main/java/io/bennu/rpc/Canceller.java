package io.bennu.rpc;

import io.bennu.api.Store;
import io.bennu.api.error.SqlError;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Aims cancels at cursors. {@link Store#cancel} hits whichever call is running, and nothing if none
 * is, while a client's cancel may come before its cursor's work starts or after it has ended.
 */
final class Canceller {
  /** A client cancels one cursor at a time; the others here are cancels that came late. */
  private static final int REMEMBERED = 16;

  private final Store store;
  private final Queue<Long> cancelled = new ArrayDeque<>();
  private boolean all;
  private long running;
  private boolean outlastsShutdown;

  Canceller(Store store) {
    this.store = store;
  }

  /** The session starts work on a cursor, unless that was cancelled. */
  synchronized void enter(long cursor) {
    running = cursor;
    outlastsShutdown = false;
    check();
  }

  /** Runs a commit or DDL, which only its client can cancel. */
  void runToItsEnd(long call, Runnable work) {
    try {
      synchronized (this) {
        running = call;
        outlastsShutdown = true;
        check();
      }
      work.run();
    } finally {
      leave();
    }
  }

  /** Fails if the running cursor was cancelled. */
  synchronized void check() {
    if (runningIsCancelled()) {
      throw SqlError.CANCELLED.with(
          all
              ? "The statement was cancelled, because the server is shutting down."
              : "The statement was cancelled.");
    }
  }

  synchronized void leave() {
    running = 0;
  }

  synchronized void cancel(long cursor) {
    if (cancelled.size() == REMEMBERED) {
      cancelled.remove();
    }
    cancelled.add(cursor);
    repeat();
  }

  synchronized void cancelAll() {
    all = true;
    repeat();
  }

  /** The watchdog calls this too, since a cancel is lost if it falls between two store calls. */
  synchronized void repeat() {
    if (runningIsCancelled()) {
      store.cancel();
    }
  }

  private boolean runningIsCancelled() {
    return running != 0
        && ((all && !outlastsShutdown) || (!cancelled.isEmpty() && cancelled.contains(running)));
  }
}
