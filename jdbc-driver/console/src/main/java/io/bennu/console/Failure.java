package io.bennu.console;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.sql.SQLException;

/** An error, as a reply carries it. */
record Failure(String sqlState, String message) {
  static Failure of(BennuException e) {
    return new Failure(e.error().sqlState(), String.valueOf(e.getMessage()));
  }

  static Failure of(SQLException e) {
    return new Failure(String.valueOf(e.getSQLState()), String.valueOf(e.getMessage()));
  }

  /** Whether the user must log in again. */
  boolean endsVisit() {
    return sqlState.equals(SqlError.LOGIN_FAILED.sqlState()) || sqlState.startsWith("08");
  }

  int httpStatus() {
    if (endsVisit()) {
      return 401;
    } else if (sqlState.equals(SqlError.NOT_PERMITTED.sqlState())) {
      return 403;
    }
    return sqlState.startsWith("XX") || sqlState.startsWith("58") ? 500 : 400;
  }
}
