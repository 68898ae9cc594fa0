package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.session.Rows;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A read-only result, apart from how it moves. It stays open over a commit or rollback. */
abstract class BennuResultSet extends ObjectGetters {
  final BennuConnection connection;
  final Rows rows;
  private final @Nullable BennuStatement statement;
  private final ResultOptions options;
  private long rowsAllowed;
  private boolean closed;

  BennuResultSet(
      BennuConnection connection,
      @Nullable BennuStatement statement,
      Rows rows,
      ResultOptions options) {
    super(rows.shape(), connection.phoenixMode());
    this.connection = connection;
    this.statement = statement;
    this.rows = rows;
    this.options = options;
    rowsAllowed = options.maxRows() == 0 ? Long.MAX_VALUE : options.maxRows();
    fetchSize = statement == null ? 0 : statement.fetchSize;
    if (statement != null && statement.scrollable) {
      fetchDirection = statement.fetchDirection;
    }
  }

  /** The number of the current row, from 1, if there is one. */
  abstract long rowNumber();

  /** The next rows within the statement's limits, or null at the end. */
  final @Nullable Batch fetch() throws SQLException {
    Future<?> alarm = connection.timeout.start();
    try {
      Batch next = rowsAllowed > 0 ? rows.next() : null;
      if (next == null) {
        rows.close();
        return null;
      } else if (next.rowCount() > rowsAllowed) {
        next = next.select(
            IntStream.range(0, (int) rowsAllowed).map(next::position).toArray(), (int) rowsAllowed);
      }
      rowsAllowed -= next.rowCount();
      return options.cutFields(next, shape);
    } catch (RuntimeException | VirtualMachineError e) {
      throw fail(e);
    } finally {
      connection.timeout.stop(alarm);
    }
  }

  /** Closes the result, so that a later move cannot pass a cut-off result for a whole one. */
  final SQLException fail(Throwable cause) {
    SQLException failure = connection.failure(cause, rows.timedOut());
    try {
      release();
    } catch (SQLException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  Rows rows() {
    return rows;
  }

  @Override
  final BennuConnection connection() {
    return connection;
  }

  @Override
  final void checkOpen() throws SQLException {
    connection.checkOpen();
    if (closed) {
      throw Errors.of(SqlError.BAD_CURSOR_STATE, "The result set is closed.");
    }
  }

  @Override
  public void close() throws SQLException {
    boolean wasOpen = !closed;
    release();
    if (wasOpen && statement != null) {
      statement.resultClosed();
    }
  }

  /** Closes it without telling the statement. */
  void release() throws SQLException {
    closed = true;
    batch = null;
    Future<?> alarm = connection.timeout.start();
    try {
      rows.close();
    } catch (RuntimeException e) {
      throw connection.failure(e, false);
    } finally {
      connection.timeout.stop(alarm);
    }
  }

  @Override
  public boolean isClosed() {
    return closed || connection.isClosed();
  }

  @Override
  public int findColumn(String label) throws SQLException {
    int index = shape.find(Errors.required(label, "The column label"));
    if (index < 0 || closed) {
      checkOpen();
      throw Errors.of(SqlError.UNKNOWN_COLUMN, "The result has no column " + label + ".");
    }
    return index + 1;
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    return new BennuResultSetMetaData(shape);
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    checkOpen();
    return statement;
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return batch == null ? 0 : BaseStatement.saturate(rowNumber());
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }
}
