package io.bennu.api.activity;

import io.bennu.api.access.Caller;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One database's open sessions, its slow statements and its totals. Any thread may use it. */
public final class Sessions {
  public static final int SLOW_QUERIES_KEPT = 500;
  public static final int DEFAULT_SLOW_MILLIS = 1000;

  /** Ids are drawn at random from here, since a count would tell a tenant of the others. */
  private static final long FIRST_ID = 1_000_000;

  private static final long END_OF_IDS = 10_000_000;

  /** Is told what a log should have, on the thread where it happens. */
  public interface Listener {
    default void slow(SlowQuery query) {}

    default void failed(BennuException failure) {}

    /** The user is empty unless it exists, since people type a password in that field too. */
    default void refused(String client, String user) {}
  }

  /** Since the database opened, but for the first three, which are as of now. */
  public record Totals(
      int sessions, int transactions, int running, long statements, long nanos, long slow) {}

  private final Map<Long, TrackedSession> open = new LinkedHashMap<>();
  private final Deque<SlowQuery> slow = new ArrayDeque<>();
  private final Map<SqlError, Long> failures = new EnumMap<>(SqlError.class);
  private long closedStatements;
  private long closedNanos;
  private long slowCount;
  private long refusedLogins;

  volatile long slowNanos = DEFAULT_SLOW_MILLIS * 1_000_000L;
  volatile Listener listener = new Listener() {};

  public void setSlowFrom(Duration time) {
    slowNanos = time.toNanos();
  }

  public void setListener(Listener next) {
    listener = next;
  }

  /** The session is shown from when it is {@link TrackedSession#show shown} until it is removed. */
  public TrackedSession track(Caller caller) {
    return new TrackedSession(this, caller);
  }

  synchronized void add(TrackedSession session) {
    do {
      session.id = ThreadLocalRandom.current().nextLong(FIRST_ID, END_OF_IDS);
    } while (open.putIfAbsent(session.id, session) != null);
  }

  synchronized void remove(TrackedSession session) {
    if (open.remove(session.id, session)) {
      closedStatements += session.statements;
      closedNanos += session.nanos;
    }
  }

  /** Oldest first. */
  synchronized List<TrackedSession> all() {
    return List.copyOf(open.values());
  }

  synchronized @Nullable TrackedSession find(long id) {
    return open.get(id);
  }

  /** A statement that went on after its end replaces its earlier entry. */
  void addSlow(SlowQuery query, @Nullable SlowQuery earlier) {
    synchronized (this) {
      if (earlier == null) {
        slowCount++;
      } else {
        slow.removeLastOccurrence(earlier);
      }
      slow.addLast(query);
      if (slow.size() > SLOW_QUERIES_KEPT) {
        slow.removeFirst();
      }
    }
    if (earlier == null) {
      listener.slow(query);
    }
  }

  synchronized List<SlowQuery> slow() {
    return List.copyOf(slow);
  }

  synchronized void countFailure(SqlError error) {
    failures.merge(error, 1L, Long::sum);
  }

  public synchronized long failures(SqlError error) {
    return failures.getOrDefault(error, 0L);
  }

  /** As {@link Listener#refused}. */
  public void noteRefused(String client, String user) {
    synchronized (this) {
      refusedLogins++;
    }
    listener.refused(client, user);
  }

  public synchronized long refusedLogins() {
    return refusedLogins;
  }

  public synchronized Totals totals() {
    int transactions = 0;
    int running = 0;
    long statements = closedStatements;
    long nanos = closedNanos;
    for (TrackedSession session : open.values()) {
      transactions += session.inTransaction ? 1 : 0;
      running += session.isWorking() ? 1 : 0;
      statements += session.statements;
      nanos += session.nanos;
    }
    return new Totals(open.size(), transactions, running, statements, nanos, slowCount);
  }
}
