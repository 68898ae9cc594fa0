package io.bennu.avatica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Database;
import io.bennu.engine.Engine;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A fresh database behind a server of its own, for each test. */
@Timeout(60)
abstract class Served {
  final Database database = Engine.inMemory();
  AvaticaServer server = AvaticaServer.start(database, 0);

  @AfterEach
  final void stop() {
    server.close();
    database.close();
  }

  final String address() {
    return "http://127.0.0.1:" + server.port();
  }

  final Connection thin() throws SQLException {
    return DriverManager.getConnection("jdbc:bennu:avatica:" + address());
  }

  final void given(String... statements) throws SQLException {
    try (Connection connection = thin()) {
      run(connection, statements);
    }
  }

  /** A table N whose keys K run from 1 to the count, with this much text in V. */
  final void givenNumbers(int count, int characters) throws SQLException {
    given("CREATE TABLE n (k INTEGER PRIMARY KEY, v VARCHAR)");
    try (Connection connection = thin();
        PreparedStatement upsert = connection.prepareStatement("UPSERT INTO n VALUES (?, ?)")) {
      for (int key = 1; key <= count; key++) {
        upsert.setInt(1, key);
        upsert.setString(2, (key + "x".repeat(characters)).substring(0, characters));
        upsert.addBatch();
      }
      upsert.executeBatch();
    }
  }

  final List<String> stored(String sql) throws SQLException {
    try (Connection connection = thin()) {
      return rows(connection, sql);
    }
  }

  static void run(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(result.getString(i));
      }
      rows.add(String.join(" | ", row));
    }
    return rows;
  }

  static List<String> column(ResultSet result, String label) throws SQLException {
    List<String> values = new ArrayList<>();
    while (result.next()) {
      values.add(result.getString(label));
    }
    return values;
  }

  static void fails(String state, ThrowingCallable work) {
    assertThatThrownBy(work)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state));
  }
}
