package io.bennu.jdbc.session;

import io.bennu.api.error.SqlError;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Stops the work of one JDBC statement, when asked or when its time is up. */
public final class Interrupter implements BooleanSupplier {
  /** The store ignores a cancel that falls between two of its calls, so it is repeated. */
  private static final long REPEAT_MILLIS = 20;

  private final Backend session;
  private volatile boolean running;
  private volatile boolean cancelled;
  private volatile boolean timedOut;
  private boolean timed;
  private long nanosLeft;
  private long deadline;
  private @Nullable Future<?> alarm;

  Interrupter(Backend session) {
    this.session = session;
  }

  Backend session() {
    return session;
  }

  /** Begins an execution. The timeout counts the time spent in it and in fetching; 0 is none. */
  public void reset(int timeoutSeconds) {
    if (cancelled) {
      cancelled = false;
      timedOut = false;
    }
    timed = timeoutSeconds > 0;
    nanosLeft = timeoutSeconds * 1_000_000_000L;
  }

  /** Any thread may call it. */
  public void cancel() {
    cancelled = true;
    interruptStore();
  }

  /** As {@link #cancel}, but leaves alone an execution that no thread is working on. */
  public void cancelIfRunning() {
    if (running) {
      cancel();
    }
  }

  public boolean timedOut() {
    return timedOut;
  }

  /** Whether the execution was cancelled, or its connection closed. */
  @Override
  public boolean getAsBoolean() {
    return cancelled || session.isClosed() || (running && session.isQueryCancelled());
  }

  void check() {
    if (getAsBoolean()) {
      throw SqlError.CANCELLED.with("The statement was cancelled.");
    }
  }

  /** Marks the session as working for this statement, until {@link #exit}. */
  public void enter() {
    check();
    if (timed) {
      deadline = System.nanoTime() + nanosLeft;
    }
    running = true;
    if (timed) {
      alarm = Timer.after(nanosLeft, this::expire);
    }
  }

  public void exit() {
    running = false;
    if (alarm != null || cancelled) {
      settle();
    }
  }

  /** Taking the lock waits out a cancel in progress, which must not hit the next statement. */
  private synchronized void settle() {
    if (alarm != null) {
      alarm.cancel(false);
      alarm = null;
      nanosLeft = deadline - System.nanoTime();
    }
  }

  private synchronized void expire() {
    if (running && timed && System.nanoTime() - deadline >= 0) {
      timedOut = true;
      cancel();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The repeat ends by itself.
  private synchronized void interruptStore() {
    if (running && cancelled) {
      session.cancelWork();
      Timer.after(TimeUnit.MILLISECONDS.toNanos(REPEAT_MILLIS), this::interruptStore);
    }
  }
}
