package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** A savepoint, by the number that its session gave it. */
record BennuSavepoint(
    BennuConnection owner, long number, @Nullable String name) implements Savepoint {
  /** The number of a savepoint of this connection. */
  static long number(@Nullable Savepoint savepoint, BennuConnection connection)
      throws SQLException {
    if (savepoint instanceof BennuSavepoint own && own.owner == connection) {
      return own.number;
    }
    throw Errors.of(SqlError.UNKNOWN_SAVEPOINT, "The savepoint was not set on this connection.");
  }

  @Override
  public int getSavepointId() throws SQLException {
    if (name != null) {
      throw Errors.of(SqlError.BAD_ARGUMENT, "Savepoint " + name + " has a name, and so no id.");
    }
    return (int) number;
  }

  @Override
  public String getSavepointName() throws SQLException {
    if (name == null) {
      throw Errors.of(SqlError.BAD_ARGUMENT, "Savepoint " + number + " has an id, and no name.");
    }
    return name;
  }
}
