package io.bennu.bundle;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;

/** A user's program that names the driver's class, and has its own copies of Bennu's libraries. */
public final class PooledApplication {
  private PooledApplication() {}

  public static void main(String[] args) throws SQLException, ClassNotFoundException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDriverClassName("io.bennu.jdbc.BennuDriver");
      pool.setJdbcUrl(args[0]);
      try (Connection connection = pool.getConnection()) {
        Application.use(connection);
        ClassLoader bennu = connection.unwrap(Connection.class).getClass().getClassLoader();
        System.out.println("shared: " + (bennu.loadClass(args[1]) == Class.forName(args[1])));
      }
    }
  }
}
