package io.bennu.bundle;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A user's program that names the driver's class, and has its own copies of Bennu's libraries. */
public final class PooledApplication {
  private PooledApplication() {}

  public static void main(String[] args) throws SQLException, ClassNotFoundException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDriverClassName("io.bennu.jdbc.BennuDriver");
      pool.setJdbcUrl(args[0]);
      pool.setMaximumPoolSize(1);
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute("USE INFORMATION_SCHEMA");
      }
      try (Connection connection = pool.getConnection()) {
        System.out.println("schema: " + connection.getSchema());
        Application.use(connection);
        ClassLoader bennu = connection.unwrap(Connection.class).getClass().getClassLoader();
        System.out.println("shared: " + (bennu.loadClass(args[1]) == Class.forName(args[1])));
      }
    }
  }
}
