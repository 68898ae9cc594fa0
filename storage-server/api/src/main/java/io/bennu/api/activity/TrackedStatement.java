package io.bennu.api.activity;

import io.bennu.api.access.Caller;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a store keeps of an {@link Execution}. Once that has ended, it serves the session's next: G1
 * charges a memory fence for each pointer that is stored in an old object, and a new one for each
 * statement made a get a third slower.
 */
final class TrackedStatement {
  private final TrackedSession session;

  /** Which of the session's statements it holds, counted from 1. */
  private long number;

  private Supplier<String> sql = () -> "";
  private boolean ended = true;
  private boolean working;
  private long started;
  private long resumed;
  private long nanos;
  private @Nullable SlowQuery logged;
  private volatile long cancelledNumber;

  /** The id that it was last shown with, and its number then. They need the session's lock. */
  private long shownId;

  private long shownNumber;

  /** A statement as it was at one moment. */
  record Shown(long id, String state, Instant started, long millis, String sql) {}

  TrackedStatement(TrackedSession session) {
    this.session = session;
  }

  Execution begin(long next, Supplier<String> text) {
    number = next;
    started = CoarseClock.nanos();
    resumed = started;
    nanos = 0;
    logged = null;
    working = true;
    ended = false;
    if (!text.equals(sql)) {
      sql = text;
    }
    return new Run(next);
  }

  /** It does nothing once a later statement has taken its place. */
  private final class Run implements Execution {
    private final long own;

    Run(long own) {
      this.own = own;
    }

    @Override
    public void resume() {
      if (own == number && !working) {
        session.turnTo(TrackedStatement.this);
        resumed = CoarseClock.nanos();
        working = true;
        ended = false;
      }
    }

    @Override
    public void pause() {
      if (own == number && working) {
        long now = CoarseClock.nanos();
        long spent = Math.max(0, now - resumed);
        working = false;
        nanos += spent;
        session.nanos += spent;
        session.lastWorked = now;
      }
    }

    @Override
    public void end(@Nullable Throwable failure) {
      if (own != number || ended) {
        return;
      }
      pause();
      ended = true;
      session.forget(TrackedStatement.this);
      if (nanos >= session.sessions.slowNanos) {
        SlowQuery earlier = logged;
        logged = asSlow(failure);
        session.sessions.addSlow(logged, earlier);
      }
      if (failure instanceof BennuException known) {
        session.sessions.listener.failed(known);
      }
    }
  }

  private SlowQuery asSlow(@Nullable Throwable failure) {
    Caller caller = session.caller;
    return new SlowQuery(
        session.id,
        caller.id(),
        caller.user(),
        caller.tenant(),
        caller.client(),
        session.application,
        CoarseClock.instantOf(started),
        millis(),
        failure == null ? "" : SqlError.of(failure).sqlState(),
        sql.get());
  }

  boolean hasEnded() {
    return ended;
  }

  boolean isWorking() {
    return working;
  }

  boolean isCancelled() {
    return cancelledNumber == number;
  }

  /** Without the time that it has waited for its client. */
  private long millis() {
    return TimeUnit.NANOSECONDS.toMillis(nanos) + (working ? CoarseClock.millisSince(resumed) : 0);
  }

  /** Null if it has ended. Needs the session's lock. */
  @Nullable
  Shown show() {
    if (ended) {
      return null;
    } else if (shownNumber != number) {
      shownNumber = number;
      shownId = session.newQueryId();
    }
    String state = isCancelled() ? "CANCELLED" : working ? "RUNNING" : "WAITING FOR CLIENT";
    return new Shown(shownId, state, CoarseClock.instantOf(started), millis(), sql.get());
  }

  /** Returns whether it still holds the statement that had this id. Needs the session's lock. */
  boolean cancel(long id) {
    boolean found = id == shownId && shownNumber == number && !ended;
    if (found) {
      cancelledNumber = shownNumber;
    }
    return found;
  }
}
