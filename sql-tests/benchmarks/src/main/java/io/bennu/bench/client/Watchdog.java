package io.bennu.bench.client;

import io.bennu.bench.dialect.Dialect;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Cancels a statement that passes the time limit, and ends a JVM whose operation hangs. */
final class Watchdog {
  /** A statement was cancelled at the limit. */
  static final class OverLimit extends SQLException {
    private static final long serialVersionUID = 1;

    OverLimit(SQLException cause) {
      super(cause);
    }
  }

  private record Watched(Statement statement, long deadline) {}

  private static final int LIMITS_OF_A_HANG = 30;
  private static final int POLL_MILLIS = 200;

  private final long limit;
  private volatile @Nullable Watched watched;
  private volatile long hangsAt = Long.MAX_VALUE;

  /** A thread looks now and then, so that a call pays for no timer. */
  Watchdog(Duration limit) {
    this.limit = limit.toNanos();
    Thread thread = new Thread(this::watch, "watchdog");
    thread.setDaemon(true);
    thread.start();
  }

  /** For one thread at a time. */
  void limit(Statement statement, Dialect.Work work) throws SQLException {
    long deadline = System.nanoTime() + limit;
    watched = new Watched(statement, deadline);
    try {
      work.run();
    } catch (SQLException e) {
      throw System.nanoTime() > deadline ? new OverLimit(e) : e;
    } finally {
      watched = null;
    }
  }

  void operationStarts() {
    hangsAt = System.nanoTime() + LIMITS_OF_A_HANG * limit;
  }

  void operationEnds() {
    hangsAt = Long.MAX_VALUE;
  }

  private void watch() {
    while (System.nanoTime() < hangsAt) {
      LockSupport.parkNanos(POLL_MILLIS * 1_000_000L);
      Watched now = watched;
      if (now != null && System.nanoTime() > now.deadline()) {
        try {
          now.statement().cancel();
        } catch (SQLException e) {
          // Its driver cannot cancel, so it is timed to its end.
          watched = null;
        }
      }
    }
    System.err.println("The operation hangs");
    Runtime.getRuntime().halt(1);
  }
}
