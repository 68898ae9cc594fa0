package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that unwraps to itself. */
abstract class BaseWrapper implements Wrapper {
  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw Errors.of(SqlError.BAD_ARGUMENT, "This object is not a " + type.getName() + ".");
    }
    return type.cast(type.isInstance(this) ? this : wrapped());
  }

  /** What else it unwraps to, if anything. */
  Object wrapped() {
    return this;
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) throws SQLException {
    return Errors.required(type, "The class").isInstance(this) || type.isInstance(wrapped());
  }
}
