package io.bennu.jdbc;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.Compiled;
import io.bennu.jdbc.session.GeneratedKeys;
import io.bennu.jdbc.session.Interrupter;
import io.bennu.jdbc.session.Parameters;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.jdbc.session.Rows;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Runs SQL text, and holds the current result for prepared statements too. */
class BennuStatement extends BaseStatement {
  final BennuConnection connection;
  final Backend session;
  private final Interrupter interrupter;
  private final long[] oneCount = new long[1];
  private @Nullable List<String> batch;
  private @Nullable BennuResultSet result;
  private @Nullable Rows generatedKeys;
  private @Nullable BennuResultSet keysResult;
  private long updateCount = -1;
  private boolean closed;

  BennuStatement(BennuConnection connection, Backend session) {
    this.connection = connection;
    this.session = session;
    this.interrupter = session.newInterrupter();
  }

  @Override
  final void checkOpen() throws SQLException {
    connection.checkOpen();
    if (closed) {
      throw Errors.of(SqlError.BAD_CURSOR_STATE, "The statement is closed.");
    }
  }

  /** Ends the previous execution. */
  void begin() throws SQLException {
    checkOpen();
    clearResult();
    interrupter.reset(queryTimeout);
  }

  private void clearResult() throws SQLException {
    updateCount = -1;
    if (generatedKeys != null) {
      generatedKeys.close();
      generatedKeys = null;
    }
    if (keysResult != null) {
      keysResult.release();
      keysResult = null;
    }
    BennuResultSet previous = result;
    if (previous != null) {
      result = null;
      previous.release();
    }
  }

  private SQLException failure(Throwable cause) {
    return connection.failure(cause, interrupter.timedOut());
  }

  final ResultSet query(Compiled command, Parameters parameters) throws SQLException {
    if (!command.returnsRows()) {
      throw Errors.of(
          SqlError.INVALID_SQL, "The statement returns no rows. Run it with executeUpdate.");
    }
    Future<?> alarm = connection.timeout.start();
    try {
      command.setMaxRows(options.maxRows());
      Rows rows = command.isWrite()
          ? requireNonNull(session.update(command, parameters, oneCount, interrupter))
          : session.query(command, parameters, interrupter);
      result = scrollable
          ? new ScrollResultSet(connection, this, rows)
          : new ForwardResultSet(connection, this, rows, options);
      return result;
    } catch (RuntimeException | VirtualMachineError e) {
      throw failure(e);
    } finally {
      connection.timeout.stop(alarm);
    }
  }

  final long update(Compiled command, Parameters parameters) throws SQLException {
    Future<?> alarm = connection.timeout.start();
    try {
      oneCount[0] = 0;
      generatedKeys = session.update(command, parameters, oneCount, interrupter);
      updateCount = oneCount[0];
      return updateCount;
    } catch (RuntimeException | VirtualMachineError e) {
      throw failure(e);
    } finally {
      connection.timeout.stop(alarm);
    }
  }

  final boolean run(Compiled command, Parameters parameters) throws SQLException {
    if (command.returnsRows()) {
      query(command, parameters);
      return true;
    }
    update(command, parameters);
    return false;
  }

  final long[] runBatch(Compiled command, Parameters rows) throws SQLException {
    long[] counts = new long[rows.rowCount()];
    Future<?> alarm = connection.timeout.start();
    try {
      generatedKeys = session.update(command, rows, counts, interrupter);
      return counts;
    } catch (RuntimeException | VirtualMachineError e) {
      throw batchFailure(e, new long[0], counts.length);
    } finally {
      connection.timeout.stop(alarm);
    }
  }

  /** Entries that have no effect, also those before the bad one, are reported as failed. */
  private SQLException batchFailure(Throwable cause, long[] done, int size) {
    long[] counts = Arrays.copyOf(done, size);
    Arrays.fill(counts, done.length, size, EXECUTE_FAILED);
    SQLException reason = failure(cause);
    if (reason instanceof SQLTimeoutException && done.length == 0) {
      return reason;
    }
    BatchUpdateException failure =
        new BatchUpdateException(reason.getMessage(), reason.getSQLState(), 0, counts, reason);
    failure.setNextException(reason);
    return failure;
  }

  /** A prepared statement refuses the methods that take text. */
  void checkTakesText() throws SQLException {}

  private Compiled start(String sql, @Nullable GeneratedKeys keys) throws SQLException {
    checkTakesText();
    begin();
    return connection.prepare(sql, keys);
  }

  private static Parameters unset(Compiled command) {
    int count = command.parameterTypes().size();
    return count == 0 ? Parameters.NONE : new Parameters(count);
  }

  @Override
  public final ResultSet executeQuery(String sql) throws SQLException {
    Compiled command = start(sql, null);
    return query(command, unset(command));
  }

  @Override
  final long update(String sql, @Nullable GeneratedKeys keys) throws SQLException {
    Compiled command = start(sql, keys);
    return update(command, unset(command));
  }

  @Override
  final boolean run(String sql, @Nullable GeneratedKeys keys) throws SQLException {
    Compiled command = start(sql, keys);
    return run(command, unset(command));
  }

  @Override
  public final void addBatch(String sql) throws SQLException {
    checkTakesText();
    checkOpen();
    if (batch == null) {
      batch = new ArrayList<>();
    }
    batch.add(Errors.required(sql, "The SQL"));
  }

  @Override
  public final void clearBatch() throws SQLException {
    checkOpen();
    dropBatch();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    begin();
    List<String> statements = batch == null ? List.of() : batch;
    batch = null;
    LongStream.Builder done = LongStream.builder();
    Future<?> alarm = connection.timeout.start();
    try {
      session.updateAll(statements, done, interrupter);
    } catch (RuntimeException | VirtualMachineError e) {
      throw batchFailure(e, done.build().toArray(), statements.size());
    } finally {
      connection.timeout.stop(alarm);
    }
    return done.build().toArray();
  }

  @Override
  public final @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return result;
  }

  @Override
  public final long getLargeUpdateCount() throws SQLException {
    checkOpen();
    return updateCount;
  }

  @Override
  public final boolean getMoreResults() throws SQLException {
    checkOpen();
    clearResult();
    return false;
  }

  /** Also has the rows of a RETURNING that was not run as a query. */
  @Override
  public final ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    if (keysResult != null) {
      keysResult.release();
    }
    Rows rows = generatedKeys == null
        ? Rows.of(session, new ResultShape(List.of()), List.of())
        : Errors.guard(generatedKeys::again);
    keysResult = new ForwardResultSet(connection, this, rows, ResultOptions.DEFAULT);
    return keysResult;
  }

  @Override
  public final void cancel() throws SQLException {
    checkOpen();
    Errors.guard(interrupter::cancel);
  }

  @Override
  public final Connection getConnection() throws SQLException {
    checkOpen();
    return connection;
  }

  /** Under Mode=phoenix a backslash could otherwise escape the closing quote. */
  @Override
  public final String enquoteLiteral(String text) throws SQLException {
    String quoted = "'" + Errors.required(text, "The text").replace("'", "''") + "'";
    return connection.phoenixMode() ? quoted.replace("\\", "\\\\") : quoted;
  }

  @Override
  public final String enquoteNCharLiteral(String text) throws SQLException {
    return enquoteLiteral(text);
  }

  @Override
  public final String enquoteIdentifier(String name, boolean alwaysQuote) throws SQLException {
    try {
      return super.enquoteIdentifier(Errors.required(name, "The name"), alwaysQuote);
    } catch (SQLException e) {
      throw Errors.of(
          SqlError.BAD_ARGUMENT,
          "The name cannot be quoted. Give 1 to 128 characters, without a double quote or NUL.",
          e);
    }
  }

  final void resultClosed() throws SQLException {
    if (closeOnCompletion && isDone(result) && isDone(keysResult)) {
      close();
    }
  }

  private static boolean isDone(@Nullable BennuResultSet dependent) {
    return dependent == null || dependent.isClosed();
  }

  /** Frees the entries that were added and not run. */
  void dropBatch() {
    batch = null;
  }

  /** A pool does this from another thread when it takes a connection back. */
  @Override
  public final void close() throws SQLException {
    closed = true;
    interrupter.cancelIfRunning();
    dropBatch();
    clearResult();
  }

  @Override
  public final boolean isClosed() {
    return closed || connection.isClosed();
  }
}
