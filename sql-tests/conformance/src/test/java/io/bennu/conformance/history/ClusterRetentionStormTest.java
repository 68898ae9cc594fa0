package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import io.bennu.conformance.cluster.SimulatedCluster;
import io.bennu.conformance.cluster.SimulatedDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Transfers, scans and a feed's consumer run while regions split, move, flush and compact, the
 * sweep forgets all it can, and requests are lost or repeated.
 */
@Tag("long")
class ClusterRetentionStormTest {
  private static final int ACCOUNTS = 12;
  private static final int TRANSFERS = Integer.getInteger("history.transfers", 400);

  @AutoClose
  private final SimulatedDatabase database = new SimulatedDatabase(new SimulatedCluster(2));

  private final AtomicInteger writers = new AtomicInteger(2);

  @Test
  void noSumChangesAndTheFeedMissesNothing() throws Exception {
    try (Connection setUp = DriverManager.getConnection(database.url())) {
      Sql.run(
          setUp,
          "CREATE TABLE account (id INTEGER PRIMARY KEY, p.n INTEGER, q.n2 INTEGER) HISTORY='0 seconds'",
          "CREATE INDEX by_n ON account (n)",
          "CREATE TABLE receipt (id INTEGER PRIMARY KEY)");
      for (int id = 0; id < ACCOUNTS; id++) {
        Sql.run(setUp, "UPSERT INTO account VALUES (%d, 1, 1)".formatted(id));
      }
    }
    database.cluster().disturbRequests(1, 0.03);
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Callable<Void>> all =
          List.of(() -> transfer(1), () -> transfer(2), this::add, this::follow, this::stir);
      for (Future<Void> each : threads.invokeAll(all)) {
        each.get();
      }
    } finally {
      threads.shutdown();
    }
    try (Connection after = DriverManager.getConnection(database.url())) {
      Sql.fails("72000", () -> Sql.rows(after, "SELECT * FROM TABLE(CHANGES('account'))"));
    }
  }

  /** Moves one account's money to another, and deletes it. */
  private Void transfer(int writer) throws SQLException {
    Random random = new Random(writer);
    try (Connection connection = DriverManager.getConnection(database.url(writer))) {
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      connection.setAutoCommit(false);
      for (int done = 0; done < TRANSFERS; ) {
        int from = random.nextInt(ACCOUNTS);
        int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
        try {
          String sum = Call.run(
                  connection,
                  "SELECT COALESCE(SUM(n), 0) FROM account WHERE id IN (?, ?)",
                  from,
                  to)
              .get(0);
          Call.run(connection, "DELETE FROM account WHERE id = ?", from);
          Call.run(
              connection,
              "UPSERT INTO account VALUES (?, ?, ?)",
              to,
              Integer.valueOf(sum),
              Integer.valueOf(sum));
          Call.run(connection, "INSERT INTO receipt VALUES (?)", 2 * done + writer);
          connection.commit();
          done++;
        } catch (SQLException e) {
          assertThat(e.getSQLState()).as("%s", e).isEqualTo("40001");
          connection.rollback();
        }
      }
    } finally {
      writers.decrementAndGet();
    }
    return null;
  }

  private Void add() throws SQLException {
    try (Connection connection = DriverManager.getConnection(database.url(1))) {
      while (writers.get() > 0) {
        assertThat(Call.run(connection, "SELECT SUM(n), SUM(n2) FROM account"))
            .containsExactly(ACCOUNTS + "|" + ACCOUNTS);
        assertThat(Call.run(
                connection, "SELECT /*+ INDEX(account by_n) */ SUM(n) FROM account WHERE n >= 0"))
            .containsExactly("" + ACCOUNTS);
      }
    }
    return null;
  }

  private Void follow() throws SQLException {
    List<Integer> seen = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(database.url(2))) {
      long position = 0;
      for (boolean more = true; more; ) {
        more = writers.get() > 0;
        for (String change : Call.run(
            connection,
            "SELECT _position, id FROM TABLE(CHANGES('receipt', ?)) LIMIT 7",
            position)) {
          String[] parts = change.split("\\|", -1);
          position = Long.parseLong(parts[0]);
          seen.add(Integer.valueOf(parts[1]));
          more = true;
        }
      }
    }
    assertThat(seen).hasSize(2 * TRANSFERS).doesNotHaveDuplicates();
    return null;
  }

  private Void stir() {
    SimulatedCluster cluster = database.cluster();
    Random random = new Random(0);
    while (writers.get() > 0) {
      for (int server = 0; server < cluster.serverCount(); server++) {
        cluster.node(server).upkeep().report();
      }
      cluster.stir(random);
      if (random.nextInt(10) == 0) {
        cluster.node(cluster.oracleServer()).upkeep().sweep(true);
      }
    }
    return null;
  }
}
