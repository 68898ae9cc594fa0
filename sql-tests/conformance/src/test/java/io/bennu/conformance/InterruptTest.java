package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Staging;
import io.bennu.exec.spill.Workspace;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An interrupt at any moment cancels an embedded statement, whole, or does nothing. */
class InterruptTest {
  private static final int ROWS = 300;
  private static final int ROUNDS = Integer.getInteger("bennu.rounds", 8);

  /** How many of the updates were acknowledged. */
  private int updates;

  @AfterEach
  void restoreLimits() {
    System.clearProperty(Workspace.MOST_HELD);
    System.clearProperty(Staging.ABOVE);
  }

  @Test
  void whileItOpensSpillsCommitsCompactsAndCloses() throws Exception {
    System.setProperty(Workspace.MOST_HELD, "2000");
    try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.FILE)) {
      try (Connection connection = database.connect();
          Statement sql = connection.createStatement()) {
        sql.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER)");
        for (int key = 0; key < ROWS; key++) {
          sql.addBatch("UPSERT INTO t VALUES (" + key + ", 0)");
        }
        sql.executeBatch();
      }
      FutureTask<Integer> work = new FutureTask<>(() -> work(database));
      Thread worker = new Thread(work);
      worker.start();
      for (Random random = new Random(1); worker.isAlive(); worker.interrupt()) {
        LockSupport.parkNanos(random.nextInt(20_000_000));
      }
      int acknowledged = work.get();

      database.restart();
      try (Connection connection = database.connect();
          Statement sql = connection.createStatement()) {
        assertEveryRowIs(acknowledged, sql);
      }
    }
  }

  private int work(TestDatabase database) throws SQLException {
    for (int round = 0; round < ROUNDS; round++) {
      System.setProperty(Staging.ABOVE, round % 2 == 0 ? "1000" : "100000000");
      try (Connection connection = database.connect();
          Statement sql = connection.createStatement()) {
        unlessCancelled(() -> updates += sql.executeUpdate("UPDATE t SET n = n + 1") / ROWS);
        for (String ddl : List.of(
            "CREATE INDEX IF NOT EXISTS i ON t (n)",
            "COMPACT TABLE t",
            "DROP INDEX IF EXISTS i ON t")) {
          unlessCancelled(() -> sql.execute(ddl));
          unlessCancelled(() -> assertEveryRowIs(updates, sql));
        }
      }
    }
    return updates;
  }

  private interface Step {
    void run() throws SQLException;
  }

  private static void unlessCancelled(Step step) throws SQLException {
    try {
      step.run();
    } catch (SQLException e) {
      if (!"57014".equals(e.getSQLState())) {
        throw e;
      }
    }
    Thread.interrupted();
  }

  private static void assertEveryRowIs(int value, Statement sql) throws SQLException {
    int count = 0;
    try (ResultSet rows = sql.executeQuery("SELECT n FROM t ORDER BY MOD(k, 7), k")) {
      for (; rows.next(); count++) {
        assertThat(rows.getInt(1)).isEqualTo(value);
      }
    }
    assertThat(count).isEqualTo(ROWS);
  }
}
