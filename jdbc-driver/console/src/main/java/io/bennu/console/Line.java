package io.bennu.console;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.avatica.http.Request;
import io.bennu.jdbc.ServedConnection;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A connection that requests take turns on. Any thread may cancel or close it. */
final class Line {
  private static final Duration BROWSING_TIMEOUT = Duration.ofSeconds(60);

  interface Work<T> {
    T on(Line line) throws SQLException;
  }

  interface Reader<T> {
    T read(ResultSet rows) throws SQLException;
  }

  private final ServedConnection served;
  private final Connection connection;
  private final ZoneId zone;
  private final Duration longestWait;
  private final ReentrantLock turn = new ReentrantLock(true);
  private volatile @Nullable Use use;

  /** One request's turn, so that its client's leaving cannot stop the next request. */
  private static final class Use {
    volatile @Nullable Statement running;
    volatile boolean cancelled;

    void cancel() {
      cancelled = true;
      Statement statement = running;
      try {
        if (statement != null) {
          statement.cancel();
        }
      } catch (SQLException ignored) {
        // It has just ended.
      }
    }
  }

  private Line(Database database, Login login, ZoneId zone, Duration longestWait) {
    this.zone = zone;
    this.longestWait = longestWait;
    served = new ServedConnection(database, login, Map.of("ApplicationName", "console"), zone);
    connection = served.jdbc(opened -> opened);
  }

  /** Reads every row with a reader of one. */
  static <T> Reader<List<T>> each(Reader<T> row) {
    return rows -> {
      List<T> all = new ArrayList<>();
      while (rows.next()) {
        all.add(row.read(rows));
      }
      return all;
    };
  }

  static Line forEditor(Database database, Login login, ZoneId zone) {
    return new Line(database, login, zone, Duration.ofSeconds(2));
  }

  static Line forBrowsing(Database database, Login login, ZoneId zone) {
    return new Line(database, login, zone, BROWSING_TIMEOUT);
  }

  /** Does the work in its turn, and cancels it if the client leaves. */
  <T> T use(Request request, Work<T> work) throws SQLException {
    Use own = new Use();
    request.onHangUp(own::cancel);
    awaitTurn();
    try {
      use = own;
      return work.on(this);
    } finally {
      use = null;
      turn.unlock();
    }
  }

  private void awaitTurn() {
    try {
      if (turn.tryLock(longestWait.toMillis(), TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw SqlError.DATABASE_IN_USE.with(
        "This session is running another statement, perhaps in another tab. Wait for it, or cancel it.");
  }

  Connection connection() {
    return connection;
  }

  /** For a timestamp that the session's clock gave. */
  long epochMillis(ResultSet row, int column) throws SQLException {
    return row.getObject(column, LocalDateTime.class).atZone(zone).toInstant().toEpochMilli();
  }

  String user() throws SQLException {
    return String.valueOf(connection.getMetaData().getUserName());
  }

  boolean inTransaction() throws SQLException {
    return !connection.getAutoCommit();
  }

  /** Makes it the one that {@link #cancel} stops, before it runs. */
  void watch(Statement statement) {
    Use own = use;
    if (own != null) {
      own.running = statement;
      if (own.cancelled) {
        throw SqlError.CANCELLED.with("The statement was cancelled.");
      }
    }
  }

  /** Runs a query of the console's own. */
  <T> T query(String sql, List<?> parameters, Reader<T> reader) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(i + 1, parameters.get(i));
      }
      statement.setQueryTimeout((int) BROWSING_TIMEOUT.toSeconds());
      watch(statement);
      try (ResultSet rows = statement.executeQuery()) {
        return reader.read(rows);
      }
    }
  }

  /**
   * Runs one that reads the catalog of a time, in epoch milliseconds, or of now if that is null.
   */
  <T> T queryAsOf(@Nullable Long time, String sql, List<?> parameters, Reader<T> reader)
      throws SQLException {
    if (time == null) {
      return query(sql, parameters, reader);
    }
    try (Statement control = connection.createStatement()) {
      control.execute("BEGIN READ ONLY AS OF " + time);
      try {
        return query(sql, parameters, reader);
      } finally {
        control.execute("ROLLBACK");
      }
    }
  }

  /** Null if the query does not apply to its table, or the user may not run it. */
  <T> @Nullable T queryIfAllowed(String sql, List<?> parameters, Reader<T> reader)
      throws SQLException {
    try {
      return query(sql, parameters, reader);
    } catch (SQLException e) {
      if (Failure.of(e).sqlState().startsWith("42")) {
        return null;
      }
      throw e;
    }
  }

  void cancel() {
    Use own = use;
    if (own != null) {
      own.cancel();
    }
  }

  void close() {
    served.jdbc(open -> {
      open.close();
      return open;
    });
  }
}
