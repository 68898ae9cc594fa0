package io.bennu.conformance;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class's tests on each kind of URL. Each test starts with no tables. */
@ParameterizedClass(name = "{0}")
@MethodSource("io.bennu.conformance.TestDatabase#ofEveryKind")
@Timeout(120)
abstract class OnEveryUrl {
  @Parameter
  TestDatabase database;

  /** A plain connection, under auto-commit. */
  Connection connection;

  private final List<Connection> opened = new ArrayList<>();

  @BeforeEach
  final void openConnection() throws SQLException {
    connection = connect();
  }

  @AfterEach
  final void dropTables() throws SQLException {
    try (Connection cleaner = database.connect()) {
      for (Connection other : opened) {
        other.close();
      }
      ResultSet tables = cleaner.getMetaData().getTables(null, null, null, null);
      while (tables.next()) {
        String schema = tables.getString("TABLE_SCHEM");
        Sql.run(
            cleaner,
            "DROP TABLE %s\"%s\""
                .formatted(
                    schema == null ? "" : '"' + schema + "\".", tables.getString("TABLE_NAME")));
      }
    }
  }

  /** Another connection, closed when the test ends. */
  final Connection connect(String... properties) throws SQLException {
    Connection other = database.connect(properties);
    opened.add(other);
    return other;
  }

  /** Another connection, with auto-commit off. */
  final Connection transaction() throws SQLException {
    Connection other = connect();
    other.setAutoCommit(false);
    return other;
  }

  final int run(String... statements) throws SQLException {
    return Sql.run(connection, statements);
  }

  final List<String> query(String sql) throws SQLException {
    return Sql.rows(connection, sql);
  }
}
