package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/**
 * What a statement and a result set have in common. The hints for fetching are only reported back,
 * as the store sizes its batches.
 */
abstract class BaseFetcher extends BaseWrapper {
  int fetchSize;
  int fetchDirection = ResultSet.FETCH_FORWARD;

  abstract void checkOpen() throws SQLException;

  public int getFetchDirection() throws SQLException {
    checkOpen();
    return fetchDirection;
  }

  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    fetchDirection = checked(direction);
  }

  static int checked(int direction) throws SQLException {
    if (direction != ResultSet.FETCH_FORWARD
        && direction != ResultSet.FETCH_REVERSE
        && direction != ResultSet.FETCH_UNKNOWN) {
      throw Errors.of(
          SqlError.BAD_ARGUMENT,
          direction + " is not FETCH_FORWARD, FETCH_REVERSE or FETCH_UNKNOWN.");
    }
    return direction;
  }

  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    Errors.requireNotNegative(rows, "The fetch size");
    fetchSize = rows;
  }

  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  public void clearWarnings() throws SQLException {
    checkOpen();
  }
}
