package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many clients that write the same rows at once. */
class ContentionTest extends OnEveryUrl {
  private static final int CLIENTS = 8;
  private static final int ROUNDS = 25;

  private interface Client {
    void run(Connection own, int number) throws SQLException;
  }

  private void together(Client client) throws Exception {
    List<Callable<Integer>> clients = new ArrayList<>();
    for (int i = 0; i < CLIENTS; i++) {
      Connection own = connect();
      int number = i;
      clients.add(() -> {
        client.run(own, number);
        return number;
      });
    }
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      for (Future<Integer> done : threads.invokeAll(clients)) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void incrementsOfOneRowAreNeverLostOrRefused() throws Exception {
    run("CREATE TABLE counter (k INTEGER PRIMARY KEY, n BIGINT)");
    List<String> increments = List.of(
        "UPSERT INTO counter VALUES (1, 1) ON DUPLICATE KEY UPDATE n = n + 1",
        "MERGE INTO counter USING (VALUES (1)) v (id) ON k = id WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (id, 1)",
        "UPDATE counter SET n = n + 1 WHERE k = 1");
    together((own, number) -> {
      for (int round = 0; round < ROUNDS; round++) {
        assertThat(Sql.run(own, increments.get(round == 0 ? number % 2 : round % 3)))
            .isOne();
      }
    });
    assertThat(query("SELECT n FROM counter")).containsExactly(String.valueOf(CLIENTS * ROUNDS));
  }

  @Test
  void eachIncrementReturnsItsOwnNumber() throws Exception {
    run("CREATE TABLE counter (k INTEGER PRIMARY KEY, n BIGINT)");
    Set<String> seen = ConcurrentHashMap.newKeySet();
    together((own, number) -> {
      for (int round = 0; round < ROUNDS; round++) {
        seen.addAll(rows(
            own,
            "UPSERT INTO counter VALUES (1, 1) ON DUPLICATE KEY UPDATE n = n + 1 RETURNING n"));
      }
    });
    assertThat(seen).hasSize(CLIENTS * ROUNDS);
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        Connection.TRANSACTION_READ_COMMITTED,
        Connection.TRANSACTION_REPEATABLE_READ,
        Connection.TRANSACTION_SERIALIZABLE
      })
  void transfersKeepTheirTotalInEverySnapshot(int level) throws Exception {
    run(
        "CREATE TABLE account (id INTEGER PRIMARY KEY, cash BIGINT) SALT_BUCKETS=2",
        "CREATE INDEX by_cash ON account (cash)",
        "INSERT INTO account VALUES (0, 100), (1, 100), (2, 100), (3, 100), (4, 100)");
    together((own, number) -> {
      Random random = new Random(number);
      own.setAutoCommit(false);
      own.setTransactionIsolation(level);
      PreparedStatement add =
          own.prepareStatement("UPDATE account SET cash = cash + ? WHERE id = ?");
      for (int committed = 0; committed < ROUNDS / 2; ) {
        assertThat(rows(own, "SELECT /*+ NO_INDEX */ SUM(cash) FROM account"))
            .containsExactly("500");
        assertThat(rows(own, "SELECT /*+ INDEX(account by_cash) */ SUM(cash) FROM account"))
            .containsExactly("500");
        int amount = random.nextInt(50);
        bind(add, -amount, random.nextInt(5)).executeUpdate();
        bind(add, amount, random.nextInt(5)).executeUpdate();
        try {
          own.commit();
          committed++;
        } catch (SQLException e) {
          assertThat(e.getSQLState()).isEqualTo("40001");
        }
      }
    });
    assertThat(query("SELECT SUM(cash), COUNT(*) FROM account")).containsExactly("500 | 5");
  }
}
