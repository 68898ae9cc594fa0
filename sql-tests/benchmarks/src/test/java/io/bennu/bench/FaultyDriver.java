package io.bennu.bench;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** H2, but one query has the wrong order, one counts too many, one fails and one ends the JVM. */
public final class FaultyDriver extends org.h2.Driver {
  static final String URL = "jdbc:faulty:";

  static {
    try {
      DriverManager.registerDriver(new FaultyDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    return url.equals(URL)
        ? faulty(Connection.class, super.connect("jdbc:h2:mem:faulty", properties))
        : null;
  }

  private static <T> T faulty(Class<T> type, T real) {
    return type.cast(Proxy.newProxyInstance(
        FaultyDriver.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
          if (args != null && args[0] instanceof String sql) {
            if (sql.contains("LIKE")) {
              Runtime.getRuntime().halt(1);
            }
            args[0] = sql.replace("ORDER BY ts", "ORDER BY ts DESC")
                .replace("> 90", "> 80")
                .replace("heap DESC", "nothing DESC");
          }
          Object result = method.invoke(real, args);
          return method.getReturnType() == Statement.class
              ? faulty(Statement.class, (Statement) result)
              : result;
        }));
  }
}
