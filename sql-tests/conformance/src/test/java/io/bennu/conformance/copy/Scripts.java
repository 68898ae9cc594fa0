package io.bennu.conformance.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs the statements of a resource, in which {@code TENANT [id]} changes the connection. */
final class Scripts {
  /** Connects as a tenant, or as none if it is empty. */
  interface Door {
    Connection open(String tenant) throws SQLException;
  }

  private Scripts() {}

  static List<String> statements(String resource) throws IOException {
    try (InputStream in = Scripts.class.getResourceAsStream("/copy/" + resource)) {
      return List.of(
          new String(in.readAllBytes(), UTF_8).replaceAll("(?m)^(--.*)?\n", "").split(";\n"));
    }
  }

  /** Returns the rows of each query, and the SQLState of each that starts with '!' and fails. */
  static List<String> run(Door door, List<String> statements) throws SQLException {
    List<String> answers = new ArrayList<>();
    Connection connection = door.open("");
    try {
      for (String sql : statements) {
        if (sql.startsWith("TENANT")) {
          connection.close();
          connection = door.open(sql.substring("TENANT".length()).strip());
        } else {
          answers.add(sql + " -> " + answer(connection, sql));
        }
      }
    } finally {
      connection.close();
    }
    return answers;
  }

  private static Object answer(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql.replaceFirst("^!", ""))
          ? Sql.rows(statement.getResultSet())
          : statement.getUpdateCount();
    } catch (SQLException e) {
      if (!sql.startsWith("!")) {
        throw new SQLException(sql, e);
      }
      return e.getSQLState();
    }
  }

  static Door doorOf(TestDatabase database) {
    return tenant -> tenant.isEmpty() ? database.connect() : database.connect("TenantId=" + tenant);
  }
}
