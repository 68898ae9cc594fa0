package io.bennu.flyway;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.logging.Log;
import org.flywaydb.core.api.logging.LogFactory;
import org.flywaydb.core.internal.exception.FlywaySqlException;
import org.flywaydb.core.internal.jdbc.JdbcUtils;
import org.jspecify.annotations.Nullable;

/**
 * Lets one migrator work at a time. Bennu's transactions never wait, so the lock is a row in the
 * history table, at a negative rank, which Flyway does not read.
 *
 * <p>The row has its holder in {@code version}, its lease in milliseconds in {@code checksum}, and
 * in {@code execution_time} a count that the holder keeps raising. A waiter who sees the row stand
 * still for the whole lease removes it. So a dead migrator blocks nobody for long, and no two
 * clocks are compared.
 */
final class HistoryLock {
  private static final Log LOG = LogFactory.getLog(HistoryLock.class);
  private static final int RANK = -100;
  private static final int LEASE_MILLIS = 60_000;
  private static final int RENEW_MILLIS = LEASE_MILLIS / 12;
  private static final int POLL_MILLIS = 100;
  private static final String THE_ROW = " WHERE \"installed_rank\" = " + RANK;
  private static final String OF_HOLDER = THE_ROW + " AND \"version\" = ?";

  private record Row(String holder, int leaseMillis, int renewals) {}

  private record Hold(Connection connection, String table, ScheduledExecutorService renewer) {
    int update(String sql, Object... values) throws SQLException {
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        for (int i = 0; i < values.length; i++) {
          statement.setObject(i + 1, values[i]);
        }
        return statement.executeUpdate();
      }
    }

    void close() {
      renewer.shutdown();
      JdbcUtils.closeConnection(connection);
    }
  }

  private final Supplier<Connection> connections;
  private final String me = UUID.randomUUID().toString();
  private @Nullable Hold hold;

  HistoryLock(Supplier<Connection> connections) {
    this.connections = connections;
  }

  synchronized boolean isHeld() {
    return hold != null;
  }

  /** Waits for as long as another migrator is alive and at work. */
  @SuppressWarnings("FutureReturnValueIgnored") // The renewals end with their executor.
  synchronized void take(String table) {
    Hold attempt = new Hold(connections.get(), table, Executors.newSingleThreadScheduledExecutor());
    try {
      attempt.connection.setAutoCommit(true);
      while (!insert(attempt)) {
        awaitRemoval(attempt);
      }
      attempt.renewer.scheduleWithFixedDelay(
          this::renew, RENEW_MILLIS, RENEW_MILLIS, TimeUnit.MILLISECONDS);
      hold = attempt;
    } catch (SQLException e) {
      throw new FlywaySqlException("Unable to lock " + table, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FlywayException("Interrupted while waiting for the lock on " + table, e);
    } finally {
      if (hold == null) {
        attempt.close();
      }
    }
  }

  private boolean insert(Hold attempt) throws SQLException {
    String sql = "INSERT INTO " + attempt.table + """
         ("installed_rank", "version", "description", "type", "script", "checksum",
          "installed_by", "execution_time", "success")
        VALUES (?, ?, 'flyway-lock', 'LOCK', 'none', ?, 'none', 0, TRUE) ON DUPLICATE KEY IGNORE""";
    return attempt.update(sql, RANK, me, LEASE_MILLIS) == 1;
  }

  private static void awaitRemoval(Hold attempt) throws SQLException, InterruptedException {
    LOG.info("Waiting for the lock on " + attempt.table + " ...");
    Row seen = read(attempt);
    long since = System.nanoTime();
    while (seen != null) {
      if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since) > seen.leaseMillis) {
        LOG.warn("Removing the lock on " + attempt.table + ", whose holder has stopped.");
        attempt.update(
            "DELETE FROM " + attempt.table + OF_HOLDER + " AND \"execution_time\" = ?",
            seen.holder,
            seen.renewals);
        return;
      }
      Thread.sleep(POLL_MILLIS);
      Row now = read(attempt);
      if (!seen.equals(now)) {
        seen = now;
        since = System.nanoTime();
      }
    }
  }

  private static @Nullable Row read(Hold attempt) throws SQLException {
    String sql = "SELECT \"version\", \"checksum\", \"execution_time\" FROM " + attempt.table;
    try (PreparedStatement statement = attempt.connection.prepareStatement(sql + THE_ROW);
        ResultSet row = statement.executeQuery()) {
      return row.next() ? new Row(row.getString(1), row.getInt(2), row.getInt(3)) : null;
    }
  }

  private void renew() {
    try {
      confirm();
    } catch (SQLException e) {
      LOG.warn("Unable to renew the lock: " + e.getMessage());
    }
  }

  /** Starts the lease afresh if the lock was taken, and fails if it has been lost since. */
  synchronized void confirm() throws SQLException {
    if (hold == null) {
      return;
    }
    String renew = "UPDATE " + hold.table + " SET \"execution_time\" = \"execution_time\" + 1";
    if (hold.update(renew + OF_HOLDER, me) == 0) {
      throw new SQLException(
          "Another migrator has taken over the lock on " + hold.table
              + ". Check what this migration changed, then migrate again.",
          "40001");
    }
  }

  /** A failure is only logged: it must not hide the work's own, and the lease will run out. */
  synchronized void release() {
    if (hold == null) {
      return;
    }
    try {
      hold.update("DELETE FROM " + hold.table + OF_HOLDER, me);
    } catch (SQLException e) {
      LOG.warn("Unable to release the lock on " + hold.table + ": " + e.getMessage());
    } finally {
      hold.close();
      hold = null;
    }
  }
}
