package io.bennu.jdbc;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.Timer;
import java.lang.ref.Reference;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Closes a connection when one of its calls takes too long, which also stops the store's work. */
final class NetworkTimeout {
  /** A time of 0 is no limit. */
  record Limit(Executor executor, int millis) {}

  private final Runnable close;
  private final AtomicBoolean inCall = new AtomicBoolean();
  volatile Limit limit = new Limit(Runnable::run, 0);
  private volatile @Nullable Limit passed;

  NetworkTimeout(Runnable close) {
    this.close = close;
  }

  /** Begins a call. Give the result to {@link #stop}. */
  @Nullable
  Future<?> start() {
    inCall.lazySet(true);
    Limit current = limit;
    return current.millis == 0
        ? null
        : Timer.after(current.millis * 1_000_000L, () -> end(current));
  }

  boolean inCall() {
    return inCall.get();
  }

  @SuppressWarnings("ReachabilityFenceUsage") // Its callers are finally blocks.
  void stop(@Nullable Future<?> alarm) {
    inCall.lazySet(false);
    if (alarm != null) {
      alarm.cancel(false);
    }
    Reference.reachabilityFence(this);
  }

  private void end(Limit reached) {
    passed = reached;
    try {
      reached.executor.execute(close);
    } catch (RejectedExecutionException shutDown) {
      close.run();
    }
  }

  /** The failure of a call, or the timeout if that is why it failed. */
  Throwable explain(Throwable failure) {
    Limit reached = passed;
    if (reached == null
        || (failure instanceof BennuException known
            && known.error() == SqlError.COMMIT_OUTCOME_UNKNOWN)) {
      return failure;
    }
    return SqlError.CONNECTION_LOST.with(
        "The database did not answer within the network timeout of %d ms, so the connection was closed. Connect again."
            .formatted(reached.millis),
        failure);
  }
}
