package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Short ways to run SQL in tests. */
public final class Sql {
  private Sql() {}

  /** Runs the statements, and returns the last one's update count. */
  public static int run(Connection connection, String... statements) throws SQLException {
    int count = 0;
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        count = statement.executeUpdate(sql);
      }
    }
    return count;
  }

  public static List<String> rows(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(query));
    }
  }

  /**
   * Each row as {@code a | 1 | NULL}, of the labelled columns or else of all. Closes the result.
   */
  public static List<String> rows(ResultSet result, String... labels) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      int width = labels.length > 0 ? labels.length : result.getMetaData().getColumnCount();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" | ");
        for (int i = 0; i < width; i++) {
          String value = labels.length > 0 ? result.getString(labels[i]) : result.getString(i + 1);
          row.add(value == null ? "NULL" : value);
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  public static PreparedStatement bind(PreparedStatement statement, Object... values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  /** Asserts that the call fails with this SQLState. */
  public static SQLException fails(String sqlState, ThrowingCallable call) {
    SQLException failure = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) failure).as("a failure with SQLState " + sqlState).isNotNull();
    assertThat(failure.getSQLState()).as("the SQLState of %s", failure).isEqualTo(sqlState);
    return failure;
  }

  /** A time after every commit so far, and before every later one. */
  public static long markTime() throws InterruptedException {
    Thread.sleep(3);
    long now = System.currentTimeMillis();
    Thread.sleep(3);
    return now;
  }
}
