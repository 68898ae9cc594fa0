package io.bennu.bench.client;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The least that a new JVM must do to ask a database something. It takes a URL and a query. */
public final class FirstQuery {
  /** The variable that Bennu's command line reads too. It is empty for every other database. */
  public static final String PASSWORD = "BENNU_PASSWORD";

  private FirstQuery() {}

  public static void main(String[] args) throws SQLException {
    String password = System.getenv().getOrDefault(PASSWORD, "");
    try (Connection connection =
            DriverManager.getConnection(args[0], null, password.isEmpty() ? null : password);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(args[1])) {
      while (rows.next()) {
        System.out.println(rows.getString(1));
      }
      // A peer is not charged for closing, nor for threads that linger.
      Runtime.getRuntime().halt(0);
    }
  }
}
