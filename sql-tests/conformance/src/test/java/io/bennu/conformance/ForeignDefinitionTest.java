package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.Database;
import io.bennu.api.Store;
import io.bennu.engine.Engine;
import io.bennu.planner.EmptyCatalog;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.Planner;
import io.bennu.rpc.StorageServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A new statement follows DDL that this process's driver has not heard of. */
class ForeignDefinitionTest {
  private final Database database = Engine.inMemory();

  private StorageServer server;
  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    server =
        StorageServer.start(database, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    connection = DriverManager.getConnection("jdbc:bennu://localhost:" + server.port());
  }

  @AfterEach
  void stop() throws SQLException {
    connection.close();
    server.close();
    database.close();
  }

  @Test
  void aTableThatWasJustPlannedForIsAskedForAgain() throws Exception {
    define("CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER)");
    assertThat(rows(connection, "SELECT COUNT(a) FROM t")).containsExactly("0");
    define("DROP TABLE t", "CREATE TABLE t (k INTEGER PRIMARY KEY, b INTEGER)");
    assertThat(rows(connection, "SELECT COUNT(b) FROM t")).containsExactly("0");
    define("DROP TABLE t", "CREATE TABLE t (k INTEGER PRIMARY KEY, c INTEGER, d INTEGER)");
    ResultSet none = connection.createStatement().executeQuery("SELECT * FROM t WHERE 1 = 0");
    assertThat(none.getMetaData().getColumnCount()).isEqualTo(3);
    define("DROP TABLE t", "CREATE TABLE t (k INTEGER PRIMARY KEY)");
    fails("42S22", () -> rows(connection, "SELECT c FROM t"));
    assertThat(rows(connection, "SELECT k FROM t")).isEmpty();
    define("DROP TABLE t");
    fails("42S02", () -> rows(connection, "SELECT MAX(k) FROM t"));
  }

  @Test
  void parametersAreDescribedWithTodaysTypes() throws SQLException {
    define("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    rows(connection, "SELECT k FROM t");
    define("DROP TABLE t", "CREATE TABLE t (k VARCHAR PRIMARY KEY)");
    PreparedStatement query = connection.prepareStatement("SELECT k FROM t WHERE k = ?");
    assertThat(query.getParameterMetaData().getParameterTypeName(1)).isEqualTo("VARCHAR");
    define("DROP TABLE t", "CREATE TABLE t (k DATE PRIMARY KEY)");
    assertThat(query.getParameterMetaData().getParameterTypeName(1)).isEqualTo("DATE");
  }

  @ParameterizedTest
  @CsvSource({"DOUBLE, INTEGER", "INTEGER, VARCHAR"})
  void valuesAreFittedToTodaysTypes(String before, String after) throws SQLException {
    String create = "CREATE TABLE t (k INTEGER PRIMARY KEY, a %s, d DOUBLE)";
    define(create.formatted(before));
    PreparedStatement query = connection.prepareStatement("SELECT COALESCE(a, ?) FROM t");
    PreparedStatement write =
        connection.prepareStatement("UPDATE t SET d = CAST(COALESCE(a, ?) AS DOUBLE)");
    assertThat(rows(bind(query, 1.5).executeQuery())).isEmpty();
    assertThat(bind(write, 1.5).executeUpdate()).isZero();
    define("DROP TABLE t", create.formatted(after));
    run(connection, "UPSERT INTO t (k) VALUES (1)");
    assertThat(rows(query.executeQuery())).containsExactly("1.5");
    assertThat(write.executeUpdate()).isOne();
    assertThat(rows(connection, "SELECT d FROM t")).containsExactly("1.5");
  }

  private void define(String... statements) {
    try (Store store = database.connect("")) {
      for (String sql : statements) {
        PlannedStatement.Define planned =
            (PlannedStatement.Define) Planner.plan(sql, new EmptyCatalog());
        store.define(planned.ddl().get(0), Commit.CLOCK);
      }
    }
  }
}
