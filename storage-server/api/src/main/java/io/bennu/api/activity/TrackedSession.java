package io.bennu.api.activity;

import static java.util.Objects.requireNonNull;

import io.bennu.api.access.Caller;
import io.bennu.api.error.SqlError;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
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

  /** The statement that it is working for. */
  @Nullable
  TrackedStatement current;

  /** The newest of the statements that have not ended. */
  @Nullable
  TrackedStatement newest;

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

  /** Whether CANCEL QUERY has named the statement that it is working for. */
  public boolean isCancelled() {
    TrackedStatement working = current;
    return working != null && working.isCancelled();
  }

  @Override
  public Execution begin(Supplier<String> sql) {
    statements++;
    return new TrackedStatement(this, sql);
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

  /** Newest first. One that resumes meanwhile moves to the front, where the walk ends. */
  List<TrackedStatement> unfinished() {
    Set<TrackedStatement> found = new LinkedHashSet<>();
    TrackedStatement next = newest;
    while (next != null && found.add(next)) {
      next = next.older;
    }
    return List.copyOf(found);
  }

  /** A statement is numbered when it is first shown, so the numbers seldom come round. */
  synchronized long idOf(TrackedStatement statement) {
    if (statement.id == 0) {
      lastQueryNumber = (lastQueryNumber + 1) % QUERY_NUMBERS;
      statement.id = id * QUERY_NUMBERS + lastQueryNumber;
    }
    return statement.id;
  }
}
