package io.bennu.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Commit;
import io.bennu.api.PreparedChange;
import io.bennu.api.PreparedPlan;
import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.api.Write;
import io.bennu.api.access.Login;
import io.bennu.api.plan.Plan;
import io.bennu.jdbc.session.Session;
import io.bennu.planner.EmptyCatalog;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.Planner;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How often the driver calls its store, since over a network each call is a round trip. */
class StoreCallsTest {
  private final List<String> calls = new ArrayList<>();
  private final List<Plan> plans = new ArrayList<>();
  private final List<Write> writes = new ArrayList<>();
  private final String address = "mem:" + UUID.randomUUID();
  private Connection connection;

  @BeforeEach
  void createTable() throws SQLException {
    connection = connect();
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  private Store open() {
    return ServiceLoader.load(StoreProvider.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.accepts(address))
        .findFirst()
        .orElseThrow()
        .connect(address, Login.owner(""), Duration.ofSeconds(5));
  }

  private Connection connect() {
    ConnectionSettings settings =
        ConnectionSettings.parse(ConnectionSettings.PREFIX + address, null);
    return new BennuConnection(
        new Session(recording(Store.class, open()), settings.options()), settings);
  }

  private <T> T recording(Class<T> type, T target) {
    return type.cast(Proxy.newProxyInstance(
        type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
          if (!method.getName().matches("prepare|activity|databaseId|viewpoint|close")) {
            calls.add(method.getName());
          } else if (arguments != null && arguments[0] instanceof Plan plan) {
            plans.add(plan);
          }
          if (arguments != null && arguments[0] instanceof Commit commit) {
            writes.addAll(commit.writes());
          }
          try {
            Object result = method.invoke(target, arguments);
            if (result instanceof PreparedChange change) {
              return recording(PreparedChange.class, change);
            }
            return result instanceof PreparedPlan plan
                ? recording(PreparedPlan.class, plan)
                : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        }));
  }

  private List<String> run(String sql) throws SQLException {
    calls.clear();
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return calls;
  }

  @Test
  void statementsThatDifferInLiteralsMakeOneCallOnAnyConnection() throws SQLException {
    run("UPSERT INTO t VALUES (1, 'a')");
    run("INSERT INTO t VALUES (2, 'b')");
    run("SELECT v FROM t WHERE k = 1");
    run("SELECT v FROM t WHERE k BETWEEN 1 AND 2");
    connection.close();
    connection = connect();
    assertThat(run("UPSERT INTO t VALUES (3, 'c')")).containsExactly("commit");
    assertThat(run("INSERT INTO t VALUES (4, 'd')")).containsExactly("commit");
    assertThat(run("SELECT v FROM t WHERE k = 3")).containsExactly("open");
    assertThat(run("SELECT v FROM t WHERE k BETWEEN 3 AND 9")).containsExactly("open");
  }

  @Test
  void upsertsInATransactionWaitForTheCommit() throws SQLException {
    run("UPSERT INTO t VALUES (1, 'a')");
    connection.setAutoCommit(false);
    assertThat(run("UPSERT INTO t VALUES (2, 'b')")).isEmpty();
    assertThat(run("UPSERT INTO t VALUES (3, 'c')")).isEmpty();
    connection.commit();
    assertThat(calls).containsExactly("commit");
  }

  @Test
  void maxRowsReachesASortInTheStore() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setMaxRows(7);
    statement.executeQuery("SELECT k FROM t ORDER BY v").close();

    Plan node = plans.get(plans.size() - 1);
    while (node instanceof Plan.Project) {
      node = node.inputs().get(0);
    }
    assertThat(node).isInstanceOf(Plan.Limit.class);
    assertThat(node.inputs().get(0)).isInstanceOf(Plan.Sort.class);
  }

  @Test
  void batchOfInsertsInATransactionLooksItsKeysUpTogether() throws SQLException {
    connection.setAutoCommit(false);
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t (k) VALUES (?)");
    for (int k = 0; k < 1000; k++) {
      insert.setInt(1, k);
      insert.addBatch();
    }
    calls.clear();
    insert.executeBatch();
    assertThat(calls).containsExactly("open");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPSERT INTO t VALUES (1, 'a') ON DUPLICATE KEY UPDATE v = v || 'a'",
        "UPSERT INTO t VALUES (1, 'a') ON DUPLICATE KEY IGNORE",
        "UPDATE t SET v = v || 'a' WHERE k = 1",
        "UPSERT INTO t SELECT k + 1, v FROM t",
        "DELETE FROM t ORDER BY v LIMIT 1"
      })
  void aReadAndItsWriteAreOneCall(String sql) throws SQLException {
    run(sql);
    assertThat(run(sql)).containsExactly("run");
  }

  @Test
  void aTransferReadsEachRowOnceAndCommits() throws SQLException {
    run("UPSERT INTO t VALUES (1, 'a'), (2, 'b')");
    run("UPDATE t SET v = v || 'a' WHERE k = 1");
    connection.setAutoCommit(false);
    assertThat(run("UPDATE t SET v = v || 'a' WHERE k = 1")).containsExactly("snapshot", "open");
    assertThat(run("UPDATE t SET v = v || 'a' WHERE k = 2")).containsExactly("snapshot", "open");
    calls.clear();
    connection.commit();
    assertThat(calls).containsExactly("commit");
  }

  @Test
  void aBatchDrawsAndLooksUpTogether() throws SQLException {
    run("CREATE SEQUENCE s");
    PreparedStatement upsert = connection.prepareStatement(
        "UPSERT INTO t VALUES (NEXT VALUE FOR s % 10, ?) ON DUPLICATE KEY UPDATE v = v || ?");
    for (int entry = 0; entry < 1000; entry++) {
      upsert.setString(1, "a");
      upsert.setString(2, "b");
      upsert.addBatch();
    }
    calls.clear();
    upsert.executeBatch();
    assertThat(calls).containsExactly("snapshot", "nextValues", "open", "commit");
  }

  @Test
  void aLargeTransactionIsOneCommitOfSmallBuffers() throws SQLException {
    connection.setAutoCommit(false);
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (?, ?)");
    upsert.setString(2, "v".repeat(1 << 20));
    for (int k = 0; k < 20; k++) {
      upsert.setInt(1, k);
      upsert.executeUpdate();
    }
    connection.commit();
    assertThat(calls).containsOnlyOnce("commit");
    assertThat(writes).extracting(write -> write.rows().size()).containsExactly(4, 4, 4, 4, 4);
  }

  @Test
  void viewsAndIndexesCostNoFurtherCall() throws SQLException {
    run("CREATE VIEW w AS SELECT * FROM t WHERE v = 'w'");
    run("CREATE VIEW q AS SELECT MAX(k) AS m FROM w");
    run("CREATE INDEX i ON t (v)");
    for (String sql : List.of(
        "SELECT m FROM q", "SELECT k FROM t WHERE v = 'x'", "UPSERT INTO w (k) VALUES (1)")) {
      run(sql);
      assertThat(run(sql)).hasSize(1);
    }
  }

  @Test
  void aPlanDoesNotOutliveWhatAnotherProcessDrops() throws SQLException {
    run("CREATE VIEW w AS SELECT * FROM t WHERE v = 'w'");
    run("CREATE VIEW q AS SELECT 1 AS one");
    run("CREATE SEQUENCE s");
    List<String> statements = List.of(
        "SELECT k FROM w",
        "UPSERT INTO w (k) VALUES (1)",
        "UPSERT INTO w (k) VALUES (1) ON DUPLICATE KEY IGNORE",
        "DELETE FROM w WHERE k = 5",
        "SELECT one FROM q",
        "SELECT one FROM q, t",
        "SELECT NEXT VALUE FOR s",
        "SELECT CURRENT VALUE FOR s");
    for (String sql : statements) {
      run(sql);
    }
    elsewhere("DROP VIEW w", "DROP VIEW q", "DROP SEQUENCE s");
    for (String sql : statements) {
      assertThatThrownBy(() -> run(sql), sql).hasMessageContaining("does not exist");
    }
  }

  @Test
  void trustedUpsertsAreWrittenAgainIfAnotherProcessReplacedTheirTable() throws SQLException {
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t (k, v) VALUES (?, 'a')");
    connection.setAutoCommit(false);
    elsewhere("DROP TABLE t", "CREATE TABLE t (v VARCHAR, k BIGINT PRIMARY KEY)");
    for (int k = 1; k <= 2; k++) {
      upsert.setInt(1, k);
      upsert.executeUpdate();
    }
    connection.commit();
    ResultSet sum = connection.createStatement().executeQuery("SELECT SUM(k) FROM t");
    assertThat(sum.next() ? sum.getInt(1) : 0).isEqualTo(3);

    elsewhere("DROP TABLE t");
    upsert.executeUpdate();
    assertThatThrownBy(connection::commit).hasMessageContaining("Table T does not exist");
  }

  /** Runs DDL that this process's plan cache does not hear of. */
  private void elsewhere(String... statements) {
    try (Store store = open()) {
      for (String sql : statements) {
        ((PlannedStatement.Define) Planner.plan(sql, new EmptyCatalog()))
            .ddl()
            .forEach(ddl -> store.define(ddl, Commit.CLOCK));
      }
    }
  }
}
