package io.bennu.bench.client;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The least that a new JVM must do to ask a database something. It takes a URL and a query. */
public final class FirstQuery {
  private FirstQuery() {}

  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection(args[0]);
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
