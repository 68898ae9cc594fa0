package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.GeneratedKeys;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A statement's settings, and the methods that are refused or are variants of others. */
abstract class BaseStatement extends BaseFetcher implements Statement {
  ResultOptions options = ResultOptions.DEFAULT;
  boolean scrollable;
  int queryTimeout;
  boolean closeOnCompletion;
  private boolean poolable = this instanceof PreparedStatement;

  abstract long update(String sql, @Nullable GeneratedKeys keys) throws SQLException;

  abstract boolean run(String sql, @Nullable GeneratedKeys keys) throws SQLException;

  static int saturate(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return saturate(update(sql, null));
  }

  @Override
  public int executeUpdate(String sql, int keys) throws SQLException {
    return saturate(update(sql, KeyRequests.of(keys)));
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return saturate(update(sql, KeyRequests.of(keyColumns)));
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return saturate(update(sql, KeyRequests.of(keyColumns)));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return update(sql, null);
  }

  @Override
  public long executeLargeUpdate(String sql, int keys) throws SQLException {
    return update(sql, KeyRequests.of(keys));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    return update(sql, KeyRequests.of(keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    return update(sql, KeyRequests.of(keyColumns));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(sql, null);
  }

  @Override
  public boolean execute(String sql, int keys) throws SQLException {
    return run(sql, KeyRequests.of(keys));
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return run(sql, KeyRequests.of(keyColumns));
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return run(sql, KeyRequests.of(keyColumns));
  }

  @Override
  public int[] executeBatch() throws SQLException {
    long[] large = executeLargeBatch();
    int[] counts = new int[large.length];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = saturate(large[i]);
    }
    return counts;
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return saturate(getLargeUpdateCount());
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    if (current == KEEP_CURRENT_RESULT) {
      throw Errors.unsupported("several open results of one statement");
    } else if (current != CLOSE_CURRENT_RESULT && current != CLOSE_ALL_RESULTS) {
      throw Errors.of(
          SqlError.BAD_ARGUMENT, current + " is not CLOSE_CURRENT_RESULT or CLOSE_ALL_RESULTS.");
    }
    return getMoreResults();
  }

  @Override
  public int getMaxRows() throws SQLException {
    return saturate(getLargeMaxRows());
  }

  @Override
  public void setMaxRows(int max) throws SQLException {
    setLargeMaxRows(max);
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    checkOpen();
    return options.maxRows();
  }

  @Override
  public void setLargeMaxRows(long max) throws SQLException {
    checkOpen();
    Errors.requireNotNegative(max, "The row limit");
    options = new ResultOptions(max, options.maxFieldBytes());
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return queryTimeout;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    Errors.requireNotNegative(seconds, "The timeout");
    queryTimeout = seconds;
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    checkOpen();
    return options.maxFieldBytes();
  }

  @Override
  public void setMaxFieldSize(int max) throws SQLException {
    checkOpen();
    Errors.requireNotNegative(max, "The field size");
    options = new ResultOptions(options.maxRows(), max);
  }

  /** The escapes are part of the grammar, so there is nothing to turn off. */
  @Override
  public void setEscapeProcessing(boolean on) throws SQLException {
    checkOpen();
  }

  /** JDBC asks a driver without positioned updates to ignore this. */
  @Override
  public void setCursorName(String name) throws SQLException {
    checkOpen();
  }

  @Override
  public int getResultSetType() throws SQLException {
    checkOpen();
    return scrollable ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    checkOpen();
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    checkOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return poolable;
  }

  @Override
  public void setPoolable(boolean on) throws SQLException {
    checkOpen();
    poolable = on;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    checkOpen();
    return closeOnCompletion;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();
    closeOnCompletion = true;
  }
}
