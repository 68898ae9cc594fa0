package io.bennu.api.activity;

import static java.util.Objects.requireNonNull;

import io.bennu.api.access.Caller;
import io.bennu.api.error.SqlError;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a store keeps of one session's {@link Activity}. */
public final class TrackedSession implements Activity {
  /** A query's id is its session's id and then five digits. */
  static final int QUERY_NUMBERS = 100_000;

  /** The store's side of the session. Any thread may call it. */
  public interface Handle {
    int openCursors();

    int openSnapshots();

    void close();
  }

  final Sessions sessions;
  final Caller caller;
  final long connected = CoarseClock.nanos();
  long id;

  @Nullable
  Handle handle;

  String application = "";
  boolean inTransaction;
  long transactionStarted;
  long lastWorked = connected;
  long statements;
  long nanos;

  /** The statement that it works for, or last worked for. */
  private volatile TrackedStatement latest = new TrackedStatement(this);

  /** The others that have not ended. They need its lock. */
  private final Set<TrackedStatement> waiting = new LinkedHashSet<>();

  private int lastQueryNumber;
  private volatile @Nullable Runnable onCancelled;

  TrackedSession(Sessions sessions, Caller caller) {
    this.sessions = sessions;
    this.caller = caller;
  }

  /** Call once the store can serve the handle. */
  public void show(Handle store) {
    handle = store;
    sessions.add(this);
  }

  public void remove() {
    sessions.remove(this);
  }

  @Override
  public boolean isCancelled() {
    TrackedStatement statement = latest;
    return statement.isCancelled() && statement.isWorking();
  }

  boolean isWorking() {
    return latest.isWorking();
  }

  @Override
  public Execution begin(Supplier<String> sql) {
    if (!latest.hasEnded()) {
      turnTo(new TrackedStatement(this));
    }
    return latest.begin(++statements, sql);
  }

  void turnTo(TrackedStatement next) {
    if (!next.equals(latest)) {
      synchronized (this) {
        if (!latest.hasEnded()) {
          waiting.add(latest);
        }
        waiting.remove(next);
        latest = next;
      }
    }
  }

  /** The statement has ended. */
  void forget(TrackedStatement statement) {
    if (!statement.equals(latest)) {
      synchronized (this) {
        waiting.remove(statement);
      }
    }
  }

  @Override
  public void countFailure(SqlError error) {
    sessions.countFailure(error);
  }

  @Override
  public void setApplication(String name) {
    application = Activity.cut(name, MAX_NAME_LENGTH);
  }

  @Override
  public void setInTransaction(boolean open) {
    if (open && !inTransaction) {
      transactionStarted = CoarseClock.nanos();
    }
    inTransaction = open;
  }

  @Override
  public void onCancelled(Runnable action) {
    onCancelled = action;
  }

  void cancel() {
    Runnable action = onCancelled;
    if (action != null) {
      action.run();
    }
    requireNonNull(handle).close();
  }

  private Stream<TrackedStatement> all() {
    return Stream.concat(waiting.stream(), Stream.of(latest));
  }

  synchronized List<TrackedStatement.Shown> unfinished() {
    return all().map(TrackedStatement::show).filter(Objects::nonNull).toList();
  }

  /** That of the statement that it is working for, if there is one. */
  synchronized @Nullable Long queryId() {
    TrackedStatement.Shown shown = latest.isWorking() ? latest.show() : null;
    return shown == null ? null : shown.id();
  }

  /** Returns whether it had such a statement. */
  synchronized boolean cancelQuery(long queryId) {
    return all().anyMatch(statement -> statement.cancel(queryId));
  }

  /** A statement gets its id when it is first shown, so ids seldom come round. */
  long newQueryId() {
    lastQueryNumber = (lastQueryNumber + 1) % QUERY_NUMBERS;
    return id * QUERY_NUMBERS + lastQueryNumber;
  }
}
