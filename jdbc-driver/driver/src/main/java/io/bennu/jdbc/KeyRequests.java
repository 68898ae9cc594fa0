package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.GeneratedKeys;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JDBC's three ways of asking for generated keys. Each gives null if none are wanted. */
final class KeyRequests {
  private KeyRequests() {}

  static @Nullable GeneratedKeys of(int flag) throws SQLException {
    if (flag != Statement.RETURN_GENERATED_KEYS && flag != Statement.NO_GENERATED_KEYS) {
      throw Errors.of(
          SqlError.BAD_ARGUMENT, flag + " is not RETURN_GENERATED_KEYS or NO_GENERATED_KEYS.");
    }
    return flag == Statement.RETURN_GENERATED_KEYS ? GeneratedKeys.AUTOMATIC : null;
  }

  static @Nullable GeneratedKeys of(int @Nullable [] positions) {
    return positions == null || positions.length == 0
        ? null
        : new GeneratedKeys(List.of(), Arrays.stream(positions).boxed().toList());
  }

  static @Nullable GeneratedKeys of(String @Nullable [] names) throws SQLException {
    if (names == null || names.length == 0) {
      return null;
    }
    for (String name : names) {
      Errors.required(name, "A key column's name");
    }
    return new GeneratedKeys(List.of(names), List.of());
  }
}
