package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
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
import java.sql.ResultSet;
import org.junit.jupiter.api.Test;

/** A new statement follows DDL that this process's driver has not heard of. */
class ForeignDefinitionTest {
  private final Database database = Engine.inMemory();

  @Test
  void aTableThatWasJustPlannedForIsAskedForAgain() throws Exception {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (database;
        StorageServer server = StorageServer.start(database, address);
        Connection connection =
            DriverManager.getConnection("jdbc:bennu://localhost:" + server.port())) {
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
