package io.bennu.api.activity;

import io.bennu.api.access.Caller;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a store keeps of one {@link Execution}. Until it ends it is in its session's list. */
final class TrackedStatement implements Execution {
  private final TrackedSession session;
  private final Supplier<String> sql;
  private final long started = CoarseClock.nanos();
  long id;

  @Nullable
  TrackedStatement older;

  private @Nullable TrackedStatement newer;
  private boolean listed;
  private boolean working;
  private long resumed = started;
  private long nanos;
  private @Nullable SlowQuery logged;
  private volatile boolean cancelled;

  TrackedStatement(TrackedSession session, Supplier<String> sql) {
    this.session = session;
    this.sql = sql;
    work();
  }

  @Override
  public void resume() {
    if (!working) {
      resumed = CoarseClock.nanos();
      work();
    }
  }

  private void work() {
    working = true;
    session.current = this;
    if (!listed) {
      listed = true;
      newer = null;
      older = session.newest;
      if (older != null) {
        older.newer = this;
      }
      session.newest = this;
    }
  }

  @Override
  public void pause() {
    if (working) {
      long now = CoarseClock.nanos();
      long spent = Math.max(0, now - resumed);
      working = false;
      nanos += spent;
      session.nanos += spent;
      session.lastWorked = now;
      session.current = null;
    }
  }

  @Override
  public void end(@Nullable Throwable failure) {
    pause();
    if (!listed) {
      return;
    }
    unlist();
    if (nanos >= session.sessions.slowNanos) {
      SlowQuery earlier = logged;
      logged = asSlow(failure);
      session.sessions.addSlow(logged, earlier);
    }
    if (failure instanceof BennuException known) {
      session.sessions.listener.failed(known);
    }
  }

  /** It keeps its link to the older ones, for whoever is walking the list. */
  private void unlist() {
    listed = false;
    if (newer == null) {
      session.newest = older;
    } else {
      newer.older = older;
    }
    if (older != null) {
      older.newer = newer;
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
        startedAt(),
        millis(),
        failure == null ? "" : SqlError.of(failure).sqlState(),
        sql());
  }

  @Override
  public boolean isCancelled() {
    return cancelled;
  }

  void cancel() {
    cancelled = true;
  }

  String state() {
    return cancelled ? "CANCELLED" : working ? "RUNNING" : "WAITING FOR CLIENT";
  }

  String sql() {
    return Activity.cut(sql.get(), Activity.MAX_SQL_LENGTH);
  }

  Instant startedAt() {
    return CoarseClock.instantOf(started);
  }

  /** Without the time that it has waited for its client. */
  long millis() {
    return TimeUnit.NANOSECONDS.toMillis(nanos) + (working ? CoarseClock.millisSince(resumed) : 0);
  }
}
