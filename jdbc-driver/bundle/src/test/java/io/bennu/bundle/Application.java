package io.bennu.bundle;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A user's program, run with only the jar beside it. It takes a URL. */
public final class Application {
  private Application() {}

  public static void main(String[] args) throws SQLException {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    try (Connection connection = DriverManager.getConnection(args[0])) {
      use(connection);
    }
    System.out.println(
        "same context: " + (context == Thread.currentThread().getContextClassLoader()));
    DriverManager.drivers()
        .forEach(driver -> System.out.println(driver.getClass().getName()));
  }

  public static String grey(String bird) {
    return "grey " + bird;
  }

  /** The query needs the jar's own libraries, and a class of the application. */
  static void use(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)");
      statement.execute("UPSERT INTO t VALUES (1, '[\"heron\"]')");
      statement.execute("CREATE FUNCTION grey(VARCHAR) RETURNS VARCHAR AS '"
          + Application.class.getName() + ".grey'");
      try (ResultSet result =
          statement.executeQuery("SELECT INITCAP(grey(JSON_VALUE(v, '$[0]'))) FROM t")) {
        while (result.next()) {
          System.out.println(result.getString(1));
        }
      }
    }
  }
}
