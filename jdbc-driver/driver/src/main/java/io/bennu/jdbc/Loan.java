package io.bennu.jdbc;

import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Puts a pooled connection back as its pool set it up, whether SQL or JDBC changed it.
 *
 * <p>JDBC has a pool say when a loan begins and ends. HikariCP does not by default, and it resets
 * only what it saw being set. So its two moments are told by who is calling: the last step of
 * setting a connection up is {@code setNetworkTimeout}, and of taking it back
 * {@code clearWarnings}. The stack is looked at only until the first, and then only if there is
 * something to undo.
 */
final class Loan {
  private static final String HIKARI = "hikari.pool.";

  /** Enough to see through the drivers that wrap a connection to log or trace it. */
  private static final int MAX_FRAMES = 16;

  private final BennuConnection connection;
  private @Nullable Settings atRequest;
  private @Nullable Settings ofHikari;
  private boolean setUp;

  private record Settings(
      boolean autoCommit,
      int isolation,
      boolean readOnly,
      @Nullable String schema,
      int networkTimeout,
      Properties clientInfo) {
    Settings(BennuConnection connection) throws SQLException {
      this(
          connection.getAutoCommit(),
          connection.getTransactionIsolation(),
          connection.isReadOnly(),
          connection.getSchema(),
          connection.getNetworkTimeout(),
          connection.getClientInfo());
    }
  }

  Loan(BennuConnection connection) {
    this.connection = connection;
  }

  void beginRequest() throws SQLException {
    if (atRequest == null) {
      atRequest = new Settings(connection);
    }
  }

  void endRequest() throws SQLException {
    Settings settings = atRequest;
    atRequest = null;
    if (settings != null && !connection.isClosed() && differsFrom(settings)) {
      restore(settings);
    }
  }

  void networkTimeoutSet() throws SQLException {
    if (!setUp && calledBy("PoolBase", "setupConnection")) {
      ofHikari = new Settings(connection);
    } else {
      setUp = true;
    }
  }

  void warningsCleared() throws SQLException {
    if (ofHikari != null && differsFrom(ofHikari) && isReturningToHikari()) {
      restore(ofHikari);
    }
  }

  /** HikariCP resets the level before that, which a transaction begun by SQL would make fail. */
  void isolationChanging() throws SQLException {
    if (ofHikari != null && connection.session().hasLeftovers() && isReturningToHikari()) {
      connection.run(connection.session()::dropLeftovers);
    }
  }

  private static boolean isReturningToHikari() {
    return calledBy("ProxyConnection", "close");
  }

  private static boolean calledBy(String type, String method) {
    return StackWalker.getInstance()
        .walk(frames -> frames
            .limit(MAX_FRAMES)
            .anyMatch(frame -> frame.getClassName().endsWith(HIKARI + type)
                && frame.getMethodName().equals(method)));
  }

  private boolean differsFrom(Settings settings) throws SQLException {
    return connection.session().hasLeftovers() || !settings.equals(new Settings(connection));
  }

  private void restore(Settings settings) throws SQLException {
    connection.run(connection.session()::dropLeftovers);
    connection.setAutoCommit(settings.autoCommit);
    connection.setTransactionIsolation(settings.isolation);
    connection.setReadOnly(settings.readOnly);
    connection.setSchema(settings.schema);
    connection.setNetworkTimeout(connection.timeout.limit.executor(), settings.networkTimeout);
    connection.setClientInfo(settings.clientInfo);
  }
}
