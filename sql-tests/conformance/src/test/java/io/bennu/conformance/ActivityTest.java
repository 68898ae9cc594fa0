package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** SYSTEM.SESSIONS and SYSTEM.QUERIES, and cancelling what they show. */
@Timeout(60)
class ActivityTest extends OnEveryUrl {
  private static final String CUBE = "FROM n a, n b, n c, n d WHERE a.k + b.k + c.k + d.k < 0";
  private static final String OTHER = " FROM system.sessions WHERE application = 'other'";

  private Connection other;

  @BeforeEach
  void createNumbers() throws Exception {
    run(
        "CREATE TABLE n (k INTEGER PRIMARY KEY, v INTEGER)",
        "UPSERT INTO n WITH RECURSIVE r (i) AS (VALUES 1 UNION ALL SELECT i + 1 FROM r"
            + " WHERE i < 1000) SELECT i, i FROM r");
    other = connect("ApplicationName=other");
    awaitRows("SELECT COUNT(*)" + OTHER, "1");
  }

  private void awaitRows(String sql, String... rows) throws Exception {
    Eventually.get(() -> query(sql), List.of(rows)::equals);
  }

  /** Gives the SQLState with which it ends. */
  private CompletableFuture<String> start(String sql) {
    CompletableFuture<String> outcome = new CompletableFuture<>();
    new Thread(() -> {
          try (Statement statement = other.createStatement()) {
            outcome.complete("returned " + statement.execute(sql));
          } catch (SQLException e) {
            outcome.complete(e.getSQLState());
          }
        })
        .start();
    return outcome;
  }

  private String awaitQuery(String sql, String state) throws Exception {
    String find = "SELECT query_id FROM system.queries WHERE state = '%s' AND sql_text = '%s'"
        .formatted(state, sql);
    return Eventually.get(() -> query(find), ids -> !ids.isEmpty()).get(0);
  }

  @Test
  void sessionShowsItsApplicationTenantAndTransaction() throws Exception {
    assertThat(query("SELECT application, query_id > 0 FROM system.sessions WHERE is_current"))
        .containsExactly("NULL | true");
    assertThat(other.getClientInfo("ApplicationName")).isEqualTo("other");
    assertThat(query("SELECT user_name, tenant_id, query_id, in_transaction, client" + OTHER))
        .containsExactly("NULL | NULL | NULL | false | "
            + (database.url().contains("//") || database.isCluster() ? "127.0.0.1" : "NULL"));

    other.setAutoCommit(false);
    Sql.run(other, "UPSERT INTO n VALUES (0, 0)");
    awaitRows("SELECT in_transaction, transaction_started_at IS NULL" + OTHER, "true | false");
    other.rollback();
    awaitRows("SELECT in_transaction, transaction_started_at" + OTHER, "false | NULL");
    other.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    Sql.run(other, "UPDATE n SET v = 0 WHERE k = 1");
    awaitRows("SELECT in_transaction, open_snapshots" + OTHER, "true | 1");
    other.commit();
    awaitRows("SELECT in_transaction, open_snapshots" + OTHER, "false | 0");

    other.setClientInfo("ApplicationName", "<b>\n" + "x".repeat(500));
    awaitRows("SELECT LENGTH(application) FROM system.sessions WHERE application > '<'", "200");
    other.close();
    awaitRows("SELECT COUNT(*) FROM system.sessions", "1");
  }

  @Test
  void cancelStopsEveryKindOfStatementAndLeavesNothing() throws Exception {
    for (String sql : List.of(
        "SELECT COUNT(*) " + CUBE,
        "UPSERT INTO n SELECT -a.k, 0 " + CUBE,
        "DELETE FROM n WHERE k > (SELECT COUNT(*) " + CUBE + ")",
        "CREATE TABLE copy (k INTEGER PRIMARY KEY) AS SELECT a.k " + CUBE)) {
      CompletableFuture<String> outcome = start(sql);
      String id = awaitQuery(sql, "RUNNING");
      // A server lists a statement only while one of its requests runs.
      Eventually.get(() -> tryCancel(id), done -> done);
      assertThat(outcome.get()).as(sql).isEqualTo("57014");
      awaitRows("SELECT query_id, open_cursors, open_snapshots" + OTHER, "NULL | 0 | 0");
      fails("42704", () -> run("CANCEL QUERY " + id));
      assertThat(Sql.rows(other, "SELECT COUNT(*) FROM n")).containsExactly("1000");
    }
    fails("42S02", () -> Sql.rows(other, "SELECT * FROM copy"));
  }

  private boolean tryCancel(String id) throws SQLException {
    try {
      return run("CANCEL QUERY " + id) == 0;
    } catch (SQLException e) {
      assertThat(e.getSQLState()).isEqualTo("42704");
      return false;
    }
  }

  @Test
  void resultThatWaitsForItsClientIsCancelledAlone() throws Exception {
    String sql = "SELECT a.k FROM n a, n b, n c";
    try (Statement first = other.createStatement();
        Statement second = other.createStatement()) {
      ResultSet cancelled = first.executeQuery(sql);
      ResultSet spared = second.executeQuery(sql + ", n d");
      long id = Long.parseLong(awaitQuery(sql, "WAITING FOR CLIENT"));
      assertThat(query("SELECT open_cursors" + OTHER)).containsExactly("2");

      connection.setReadOnly(true);
      try (PreparedStatement cancel = connection.prepareStatement("KILL QUERY ?")) {
        Sql.bind(cancel, id).execute();
      }
      fails("57014", () -> {
        while (cancelled.next()) {
          assertThat(cancelled.getInt(1)).isPositive();
        }
      });
      for (int row = 0; row < 300_000; row++) {
        assertThat(spared.next()).isTrue();
      }
    }
    awaitRows("SELECT COUNT(*) FROM system.queries", "1");
  }

  @Test
  void cancelledSessionLosesItsWorkAndItsTransaction() throws Exception {
    other.setAutoCommit(false);
    Sql.run(other, "CREATE TABLE t (k INTEGER PRIMARY KEY)", "UPSERT INTO t VALUES (1)");
    CompletableFuture<String> outcome = start("SELECT COUNT(*) " + CUBE);
    awaitQuery("SELECT COUNT(*) " + CUBE, "RUNNING");
    String id = query("SELECT session_id" + OTHER).get(0);

    run("CANCEL SESSION " + id);

    assertThat(outcome.get()).isIn("57014", "08003", "08006");
    assertThat(other.isValid(10)).isFalse();
    assertThat(query("SELECT COUNT(*)" + OTHER)).containsExactly("0");
    assertThat(query("SELECT COUNT(*) FROM t")).containsExactly("0");
    fails("42704", () -> run("CANCEL SESSION " + id));
  }

  @Test
  void tenantNeitherSeesNorStopsOthers() throws Exception {
    Connection acme = connect("TenantId=acme");
    connect("TenantId=globex");
    assertThat(Sql.rows(acme, "SELECT tenant_id FROM system.sessions")).containsExactly("acme");
    String sql = "SELECT COUNT(*) " + CUBE;
    CompletableFuture<String> outcome = start(sql);
    String query = awaitQuery(sql, "RUNNING");
    String session = query("SELECT session_id" + OTHER).get(0);

    assertThat(Sql.rows(acme, "SELECT tenant_id FROM system.queries")).containsExactly("acme");
    fails("42704", () -> Sql.run(acme, "CANCEL QUERY " + query));
    fails("42704", () -> Sql.run(acme, "CANCEL SESSION " + session));
    assertThat(outcome).isNotDone();
    run("CANCEL QUERY " + query);
    assertThat(outcome.get()).isEqualTo("57014");
  }

  @Test
  void malformedCancelSaysWhatItNeeds() {
    for (String sql :
        List.of("CANCEL 1", "CANCEL QUERY", "KILL SESSION x", "CANCEL QUERY " + "9".repeat(30))) {
      assertThat((Throwable) fails("42601", () -> run(sql))).hasMessageContaining("xpected");
    }
    fails("42704", () -> run("CANCEL QUERY 0"));
  }
}
