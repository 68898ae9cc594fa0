package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.session.Rows;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A forward-only, read-only result. It stays open over a commit or rollback. */
final class BennuResultSet extends ObjectGetters {
  private final BennuConnection connection;
  private final @Nullable BennuStatement statement;
  private final Rows rows;
  private final long maxRows;
  private int rowInBatch;
  private int batchRows;
  private long rowNumber;
  private boolean finished;
  private boolean closed;

  /** Metadata results have no statement. A {@code maxRows} of 0 is no limit. */
  BennuResultSet(
      BennuConnection connection, @Nullable BennuStatement statement, Rows rows, long maxRows) {
    super(rows.shape(), connection.phoenixMode());
    this.connection = connection;
    this.statement = statement;
    this.rows = rows;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
  }

  @Override
  public boolean next() throws SQLException {
    Batch current = batch;
    if (current != null && ++rowInBatch < batchRows && !connection.isClosed()) {
      position = current.position(rowInBatch);
      return true;
    }
    return nextBatch();
  }

  private boolean nextBatch() throws SQLException {
    batch = null;
    checkOpen();
    rowNumber += batchRows;
    batchRows = 0;
    try {
      Batch next = rowNumber < maxRows ? rows.next() : null;
      if (next == null) {
        finished = true;
        rows.close();
        return false;
      }
      batch = next;
      batchNumber++;
      batchRows = (int) Math.min(next.rowCount(), maxRows - rowNumber);
      rowInBatch = 0;
      position = next.position(0);
      return true;
    } catch (RuntimeException | VirtualMachineError e) {
      // Closed, so that a later next() cannot pass a cut-off result for a whole one.
      closed = true;
      throw Errors.translate(e, rows.timedOut());
    }
  }

  Rows rows() {
    return rows;
  }

  @Override
  BennuConnection connection() {
    return connection;
  }

  @Override
  void checkOpen() throws SQLException {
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

  void release() throws SQLException {
    closed = true;
    batch = null;
    try {
      rows.close();
    } catch (RuntimeException e) {
      throw Errors.translate(e);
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
    return batch == null ? 0 : (int) Math.min(Integer.MAX_VALUE, rowNumber + rowInBatch + 1);
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    return rows.hasFirstBatch();
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    checkOpen();
    return finished && rowNumber > 0;
  }
}
