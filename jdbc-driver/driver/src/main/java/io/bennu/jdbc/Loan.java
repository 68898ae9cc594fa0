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
 * {@code clearWarnings}. Neither can be told in any other way, as applications make both calls too.
 * After the first, the stack is looked at only if there is something to undo.
 */
final class Loan {
  private static final String HIKARI = "hikari.pool.";

  /** How much deeper than when setting up a wrapper of the connection may call. */
  private static final int SPARE_FRAMES = 16;

  private final BennuConnection connection;
  private @Nullable Settings atRequest;
  private @Nullable Settings ofHikari;
  private boolean setUp;

  /** How far up the stack HikariCP is, past any wrappers that log or trace. */
  private int depth;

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
    if (setUp) {
      return;
    }
    int found = depthOf("PoolBase", "setupConnection", Integer.MAX_VALUE);
    if (found >= 0) {
      depth = found;
      ofHikari = new Settings(connection);
    } else {
      setUp = ofHikari != null;
    }
  }

  void warningsCleared() throws SQLException {
    if (ofHikari != null && differsFrom(ofHikari) && isReturningToHikari()) {
      restore(ofHikari);
    }
  }

  /**
   * HikariCP resets what it saw being set before that. A transaction that it does not know of would
   * make that fail, or be committed by it.
   */
  void settingChanging() throws SQLException {
    if (ofHikari != null && connection.session().hasLeftovers() && isReturningToHikari()) {
      connection.run(connection.session()::dropLeftovers);
    }
  }

  private boolean isReturningToHikari() {
    return depthOf("ProxyConnection", "close", depth + SPARE_FRAMES) >= 0;
  }

  /** How many frames lie before that of HikariCP's method, or -1 if it is not among so many. */
  private static int depthOf(String type, String method, int frames) {
    String suffix = HIKARI + type;
    return StackWalker.getInstance()
        .walk(stack -> stack
            .limit(frames)
            .map(frame ->
                frame.getClassName().endsWith(suffix) && frame.getMethodName().equals(method))
            .toList())
        .indexOf(true);
  }

  private boolean differsFrom(Settings settings) throws SQLException {
    return connection.session().hasLeftovers()
        || !connection.scanners.isEmpty()
        || !settings.equals(new Settings(connection));
  }

  /** A connection that cannot be put back must not be lent again. */
  private void restore(Settings settings) throws SQLException {
    try {
      apply(settings);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private void apply(Settings settings) throws SQLException {
    for (BennuCellScanner scanner : connection.scanners) {
      scanner.close();
    }
    connection.run(connection.session()::dropLeftovers);
    connection.setAutoCommit(settings.autoCommit);
    connection.setTransactionIsolation(settings.isolation);
    connection.setReadOnly(settings.readOnly);
    connection.setSchema(settings.schema);
    connection.setNetworkTimeout(connection.timeout.limit.executor(), settings.networkTimeout);
    connection.setClientInfo(settings.clientInfo);
  }
}
