package io.bennu.thin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Database;
import io.bennu.avatica.AvaticaServer;
import io.bennu.engine.Engine;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

/** The jar is all that an application needs. */
class ThinJarIT {
  private static final Path JAR = Path.of(System.getProperty("thin.jar"));

  @Test
  void worksAlone() throws Exception {
    assertThat(Files.size(JAR)).isLessThan(3 << 20);
    try (Database database = Engine.inMemory();
        AvaticaServer server = AvaticaServer.start(database, 0);
        URLClassLoader alone = new URLClassLoader(
            new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
      Driver driver = ServiceLoader.load(Driver.class, alone).findFirst().orElseThrow();
      try (Connection connection =
          driver.connect("jdbc:bennu:avatica:http://127.0.0.1:" + server.port(), null)) {
        write(connection);
        read(connection);
        callEveryMetadataMethod(connection.getMetaData());
      }
      assertThatThrownBy(() -> driver.connect("jdbc:bennu:mem:x", null))
          .isInstanceOf(SQLException.class);
    }
  }

  private static void write(Connection connection) throws SQLException {
    connection
        .createStatement()
        .execute(
            "CREATE TABLE t (k BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, moment TIMESTAMP, notes JSON ARRAY, n INTEGER DEFAULT 1 + 1)");
    connection.setAutoCommit(false);
    PreparedStatement insert = connection.prepareStatement(
        "INSERT INTO t (moment, notes) VALUES (?, ?)", Statement.RETURN_GENERATED_KEYS);
    insert.setObject(1, LocalDateTime.parse("2024-07-01T12:00:00.123456789"));
    insert.setArray(2, connection.createArrayOf("JSON", new Object[] {"{}"}));
    insert.executeUpdate();
    assertThat(insert.getGeneratedKeys().next()).isTrue();
    Savepoint one = connection.setSavepoint();
    insert.addBatch();
    insert.executeBatch();
    connection.rollback(one);
    connection.commit();
  }

  private static void read(Connection connection) throws SQLException {
    Statement statement =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    statement.setQueryTimeout(60);
    ResultSet rows = statement.executeQuery("SELECT * FROM t");
    assertThat(rows.last()).isTrue();
    assertThat(rows.getRow()).isEqualTo(1);
    assertThat(rows.getTimestamp("moment").getNanos()).isEqualTo(123_456_789);
    assertThat(rows.getObject("notes", String[].class)).containsExactly("{}");
    assertThat(rows.getMetaData().getTableName(1)).isEqualTo("T");
    assertThat(rows.getMetaData().isAutoIncrement(1)).isTrue();
    assertThat(connection.nativeSQL("SELECT 1")).isEqualTo("SELECT 1");
    assertThat(statement.enquoteIdentifier("a b", false)).isEqualTo("\"a b\"");
    assertThat(connection.getMetaData().getPrimaryKeys(null, null, "T").next()).isTrue();
  }

  /** A class that the jar lacks would show as an Error. */
  private static void callEveryMetadataMethod(DatabaseMetaData metadata)
      throws IllegalAccessException {
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] blanks = Arrays.stream(method.getParameterTypes())
          .map(type -> java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(type, 1), 0))
          .toArray();
      try {
        method.invoke(metadata, blanks);
      } catch (InvocationTargetException e) {
        assertThat(e.getCause()).as(method.getName()).isInstanceOf(SQLException.class);
      }
    }
  }
}
