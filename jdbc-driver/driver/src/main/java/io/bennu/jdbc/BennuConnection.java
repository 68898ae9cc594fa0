package io.bennu.jdbc;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cells.CellStore;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.Compiled;
import io.bennu.jdbc.session.GeneratedKeys;
import io.bennu.jdbc.session.RemoteBackend;
import io.bennu.parser.Isolation;
import java.lang.ref.Cleaner;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A JDBC connection over one {@link Backend}. */
final class BennuConnection extends BaseConnection {
  /** Stands in for the timeout 0, which means none. */
  private static final Duration LONGEST_PING = Duration.ofDays(1);

  private static final Cleaner ABANDONED = Cleaner.create();

  final NetworkTimeout timeout;

  /** Those of the cell API that have not ended. A pool does not know of them. */
  final Set<BennuCellScanner> scanners = ConcurrentHashMap.newKeySet();

  private final Loan loan = new Loan(this);
  private final Backend session;
  private final ConnectionSettings settings;
  private Cleaner.@Nullable Cleanable cleanable;

  BennuConnection(Backend session, ConnectionSettings settings) {
    this.session = session;
    this.timeout = new NetworkTimeout(session::close);
    this.settings = settings;
    String application = settings.properties().get(ConnectionSettings.APPLICATION);
    if (application != null) {
      clientInfo.setProperty(ConnectionSettings.APPLICATION, application);
    }
  }

  @Override
  void setApplication(String name) throws SQLException {
    run(() -> session.setApplication(name));
  }

  /** So that one which an application drops does not hold its snapshots and its folder for ever. */
  BennuConnection closedWhenUnreachable() {
    // Every call that reaches the session keeps the timeout reachable to its end.
    cleanable = ABANDONED.register(timeout, session::close);
    return this;
  }

  Backend session() {
    return session;
  }

  @Override
  CellStore wrapped() {
    return new BennuCellStore(this, session.cells());
  }

  boolean phoenixMode() {
    return settings.options().phoenixMode();
  }

  @Override
  void checkOpen() throws SQLException {
    if (session.isClosed()) {
      throw Errors.of(SqlError.CONNECTION_CLOSED, "The connection is closed.");
    }
  }

  /** {@code timedOut} is whether a statement's query timeout has passed. */
  SQLException failure(Throwable cause, boolean timedOut) {
    boolean byClosing = cause instanceof BennuException known
        && known.error() == SqlError.CANCELLED
        && session.isClosed();
    Throwable reason =
        byClosing ? SqlError.CONNECTION_CLOSED.with("The connection is closed.", cause) : cause;
    return Errors.translate(timeout.explain(reason), timedOut);
  }

  /** Does work that may wait for the database. */
  <T extends @Nullable Object> T call(Supplier<T> work) throws SQLException {
    checkOpen();
    Future<?> alarm = timeout.start();
    try {
      return work.get();
    } catch (RuntimeException | VirtualMachineError e) {
      throw failure(e, false);
    } finally {
      timeout.stop(alarm);
    }
  }

  void run(Runnable work) throws SQLException {
    call(() -> {
      work.run();
      return true;
    });
  }

  Compiled prepare(String sql, @Nullable GeneratedKeys keys) throws SQLException {
    Errors.required(sql, "The SQL");
    return call(() -> session.prepare(sql, keys));
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new BennuStatement(this, session);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return prepareStatement(sql, Statement.NO_GENERATED_KEYS);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
    return new BennuPreparedStatement(this, session, prepare(sql, KeyRequests.of(keys)));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    return new BennuPreparedStatement(this, session, prepare(sql, KeyRequests.of(keyColumns)));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    return new BennuPreparedStatement(this, session, prepare(sql, KeyRequests.of(keyColumns)));
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    DatabaseMetaData own = new BennuDatabaseMetaData(this, session, settings);
    return session instanceof RemoteBackend remote ? RemoteMetaData.over(own, this, remote) : own;
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return session.autoCommit();
  }

  @Override
  public void setAutoCommit(boolean on) throws SQLException {
    loan.settingChanging();
    run(() -> session.setAutoCommit(on));
  }

  @Override
  public void commit() throws SQLException {
    requireTransaction("commit()");
    run(session::commit);
  }

  @Override
  public void rollback() throws SQLException {
    requireTransaction("rollback()");
    run(session::rollback);
  }

  /** Phoenix lets both calls pass under auto-commit. */
  private void requireTransaction(String call) throws SQLException {
    if (getAutoCommit() && !phoenixMode()) {
      throw Errors.of(
          SqlError.BAD_TRANSACTION_STATE,
          call + " was called with auto-commit on, so each statement has already been committed."
              + " Call setAutoCommit(false) first, or connect with Mode=phoenix.");
    }
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    return new BennuSavepoint(this, call(() -> session.setSavepoint(null)), null);
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    Errors.required(name, "The savepoint's name");
    return new BennuSavepoint(this, call(() -> session.setSavepoint(name)), name);
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    long number = BennuSavepoint.number(savepoint, this);
    run(() -> session.rollbackTo(number));
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    long number = BennuSavepoint.number(savepoint, this);
    run(() -> session.releaseSavepoint(number));
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    checkOpen();
    return switch (session.isolation()) {
      case READ_COMMITTED -> TRANSACTION_READ_COMMITTED;
      case REPEATABLE_READ -> TRANSACTION_REPEATABLE_READ;
      case SERIALIZABLE -> TRANSACTION_SERIALIZABLE;
    };
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    checkOpen();
    Isolation isolation = switch (level) {
      case TRANSACTION_READ_UNCOMMITTED, TRANSACTION_READ_COMMITTED -> Isolation.READ_COMMITTED;
      case TRANSACTION_REPEATABLE_READ -> Isolation.REPEATABLE_READ;
      case TRANSACTION_SERIALIZABLE -> Isolation.SERIALIZABLE;
      default ->
        throw Errors.of(
            SqlError.BAD_ARGUMENT,
            level
                + " is not an isolation level. Use READ_COMMITTED, REPEATABLE_READ or SERIALIZABLE.");
    };
    loan.settingChanging();
    run(() -> session.setIsolation(isolation));
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return session.readOnly();
  }

  @Override
  public void setReadOnly(boolean on) throws SQLException {
    loan.settingChanging();
    run(() -> session.setReadOnly(on));
  }

  @Override
  public @Nullable String getSchema() throws SQLException {
    checkOpen();
    String schema = session.defaultSchema();
    return schema.isEmpty() ? null : schema;
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    run(() -> session.setDefaultSchema(schema == null ? "" : schema));
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    checkOpen();
    return timeout.limit.millis();
  }

  @Override
  public void setNetworkTimeout(Executor executor, int millis) throws SQLException {
    checkOpen();
    Errors.requireNotNegative(millis, "The timeout");
    timeout.limit = new NetworkTimeout.Limit(Errors.required(executor, "The executor"), millis);
    loan.networkTimeoutSet();
  }

  @Override
  public void beginRequest() throws SQLException {
    loan.beginRequest();
  }

  @Override
  public void endRequest() throws SQLException {
    loan.endRequest();
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    loan.warningsCleared();
    warnings = null;
  }

  @Override
  public boolean isValid(int timeoutSeconds) throws SQLException {
    Errors.requireNotNegative(timeoutSeconds, "The timeout");
    if (isClosed()) {
      return false;
    }
    try {
      ping(timeoutSeconds == 0 ? LONGEST_PING : Duration.ofSeconds(timeoutSeconds));
      return !isClosed();
    } catch (RuntimeException e) {
      return false;
    }
  }

  /** Another thread's call may last any time, so meanwhile a session of its own does the asking. */
  private void ping(Duration limit) {
    if (timeout.inCall()) {
      BennuDriver.open(settings, limit).close();
    } else {
      session.ping(limit);
    }
  }

  @Override
  public void close() throws SQLException {
    Errors.guard(session::close);
    if (cleanable != null) {
      cleanable.clean();
    }
  }

  /** Closing does not wait for running work, so it needs no other thread. */
  @Override
  public void abort(Executor executor) throws SQLException {
    Errors.required(executor, "The executor");
    close();
  }

  @Override
  public boolean isClosed() {
    return session.isClosed();
  }
}
