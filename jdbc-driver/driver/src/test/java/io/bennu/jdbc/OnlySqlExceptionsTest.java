package io.bennu.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is passed to a JDBC method, open or closed, it fails only with a SQLState. */
class OnlySqlExceptionsTest {
  /** What the interfaces implement themselves is specified by them. */
  private static boolean isInherited(Object target, Method method) throws NoSuchMethodException {
    return target
        .getClass()
        .getMethod(method.getName(), method.getParameterTypes())
        .isDefault();
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Connection.class,
        Statement.class,
        PreparedStatement.class,
        ResultSet.class,
        ResultSetMetaData.class,
        ParameterMetaData.class,
        DatabaseMetaData.class
      })
  void everyMethod(Class<?> type) throws Exception {
    String url = "jdbc:bennu:mem:" + UUID.randomUUID();
    try (Connection setup = DriverManager.getConnection(url)) {
      setup.createStatement().execute("CREATE TABLE t (k VARCHAR PRIMARY KEY, d DOUBLE)");
      setup.createStatement().execute("UPSERT INTO t VALUES ('a', 1e300)");
    }
    for (Method method : type.getMethods()) {
      for (int number = -1; number <= 3; number++) {
        try (Connection connection = DriverManager.getConnection(url)) {
          Object target = make(type, connection);
          if (!isInherited(target, method)) {
            call(target, method, number);
            connection.close();
            call(target, method, number);
          }
        }
      }
    }
  }

  private static Object make(Class<?> type, Connection connection) throws SQLException {
    PreparedStatement prepared = connection.prepareStatement("SELECT k, d FROM t WHERE k >= ?");
    prepared.setString(1, "a");
    ResultSet result = prepared.executeQuery();
    result.next();
    return Stream.of(
            connection,
            connection.createStatement(),
            prepared,
            result,
            result.getMetaData(),
            prepared.getParameterMetaData(),
            connection.getMetaData())
        .filter(type::isInstance)
        .findFirst()
        .orElseThrow();
  }

  private static void call(Object target, Method method, int number) throws IllegalAccessException {
    Object[] arguments = Arrays.stream(method.getParameterTypes())
        .map(type -> argument(type, number))
        .toArray();
    try {
      method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      assertThat(e.getCause())
          .as("%s with %s", method, Arrays.toString(arguments))
          .isInstanceOfSatisfying(
              SQLException.class,
              failure -> assertThat(failure.getSQLState()).hasSize(5).isNotEqualTo("XX000"));
    }
  }

  private static Object argument(Class<?> type, int number) {
    if (type == boolean.class) {
      return number > 0;
    } else if (type.isPrimitive()) {
      return (byte) number;
    }
    return type == String.class && number > 1 ? "d" : null;
  }
}
