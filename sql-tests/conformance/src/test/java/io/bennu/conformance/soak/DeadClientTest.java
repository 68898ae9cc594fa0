package io.bennu.conformance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Staging;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.memory.MemoryBudget.Use;
import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import io.bennu.conformance.TestDatabase.Kind;
import io.bennu.engine.Engine;
import io.bennu.jdbc.ServedConnection;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** A client dies in the middle of its work, and the server lets go of all that it held. */
@Timeout(120)
class DeadClientTest {
  private static final int ROWS = 40_000;

  @Nested
  class OfTheStoragePort extends Cases {
    OfTheStoragePort() {
      super(Kind.SERVER);
    }
  }

  @Nested
  class OfTheAvaticaPort extends Cases {
    OfTheAvaticaPort() {
      super(Kind.AVATICA);
    }
  }

  @Test
  void theEndOfASessionFreesItsSortWithoutWaitingForACollection() throws Exception {
    try (Engine engine = Engine.inMemory()) {
      ServedConnection served = new ServedConnection(
          engine, ServedConnection.login(Map.of(), "127.0.0.1"), Map.of(), ZoneOffset.UTC);
      Connection connection = served.jdbc(own -> own);
      Sql.run(connection, "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)");
      Cases.upsert(connection, 0, 10_000);
      ResultSet sorted = connection.createStatement().executeQuery("SELECT * FROM t ORDER BY v");
      assertThat(sorted.next()).isTrue();
      long held = MemoryBudget.PROCESS.reserved(Use.QUERIES);

      served.session().close();

      assertThat(MemoryBudget.PROCESS.reserved(Use.QUERIES)).isLessThan(held - 1_000_000);
      // Using the result last keeps it from being collected earlier.
      assertThat(sorted.isClosed()).isTrue();
    }
  }

  private interface Work {
    void on(Connection doomed) throws Exception;
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Cases {
    private final TestDatabase database;
    private Connection watcher;

    Cases(Kind kind) {
      database = TestDatabase.create(kind);
    }

    @BeforeAll
    void fill() throws SQLException {
      watcher = database.connect();
      Sql.run(
          watcher,
          "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)",
          "CREATE TABLE probe (k INTEGER PRIMARY KEY, v INTEGER) HISTORY='0 seconds'");
      upsert(watcher, 0, ROWS);
    }

    @AfterAll
    void close() throws Exception {
      watcher.close();
      database.close();
    }

    private static void upsert(Connection connection, int from, int count) throws SQLException {
      try (PreparedStatement put = connection.prepareStatement("UPSERT INTO t VALUES (?, ?)")) {
        for (int key = from; key < from + count; key++) {
          Sql.bind(put, key, (key * 7919 % ROWS + " ").repeat(50)).addBatch();
        }
        put.executeBatch();
      }
    }

    private static long reserved() {
      return Stream.of(Use.COMMITS, Use.QUERIES)
          .mapToLong(MemoryBudget.PROCESS::reserved)
          .sum();
    }

    private List<String> others(String columns) throws SQLException {
      return Sql.rows(watcher, "SELECT " + columns + " FROM SYSTEM.SESSIONS WHERE NOT is_current");
    }

    private static void await(Callable<Boolean> condition) throws Exception {
      while (!condition.call()) {
        Thread.sleep(10);
      }
    }

    /** The held figure is one of SYSTEM.SESSIONS that the work must leave above zero. */
    private void dieAfter(String held, Work work) throws Exception {
      long reserved = reserved();
      Sql.run(watcher, "UPSERT INTO probe VALUES (1, 1)");
      long earlier = Sql.markTime();
      Connection doomed;
      try (BrokenLine line = new BrokenLine(database.url(), Long.MAX_VALUE)) {
        doomed = DriverManager.getConnection(line.url());
        work.on(doomed);
        assertThat(others(held + " > 0")).containsExactly("true");
        Sql.run(watcher, "UPSERT INTO probe VALUES (1, 2)");
      }
      await(() -> others("session_id").isEmpty());
      doomed.abort(Runnable::run);
      await(() -> reserved() <= reserved);

      Sql.markTime();
      Sql.run(watcher, "UPSERT INTO t (k) VALUES (0)", "COMPACT TABLE probe");
      Sql.fails(
          "72000", () -> Sql.rows(watcher, "SELECT v FROM probe FOR SYSTEM_TIME AS OF " + earlier));
      assertThat(Sql.rows(watcher, "SELECT COUNT(*) FROM t")).containsExactly("" + ROWS);
    }

    private static void readOneRow(Connection doomed, String query) throws SQLException {
      ResultSet rows = doomed.createStatement().executeQuery(query);
      assertThat(rows.next()).isTrue();
    }

    @Test
    void withAScanThatItReadsSlowly() throws Exception {
      dieAfter("open_cursors", doomed -> readOneRow(doomed, "SELECT * FROM t"));
    }

    @Test
    void withASortThatHoldsMemory() throws Exception {
      long before = reserved();
      dieAfter("open_cursors", doomed -> {
        readOneRow(doomed, "SELECT * FROM t ORDER BY v");
        assertThat(reserved()).isGreaterThan(before);
      });
    }

    @Test
    void withASnapshotAndLockedRows() throws Exception {
      dieAfter("open_snapshots", doomed -> {
        Sql.run(doomed, "BEGIN ISOLATION LEVEL SERIALIZABLE");
        readOneRow(doomed, "SELECT * FROM t WHERE k = 0 FOR UPDATE");
      });
    }

    @Test
    void withHalfOfALargeCommitSent() throws Exception {
      System.setProperty(Staging.ABOVE, "0");
      try {
        dieAfter("open_snapshots", doomed -> {
          Sql.run(doomed, "BEGIN ISOLATION LEVEL REPEATABLE READ");
          readOneRow(doomed, "SELECT * FROM t WHERE k = 0");
          upsert(doomed, ROWS, 5_000);
        });
      } finally {
        System.clearProperty(Staging.ABOVE);
      }
    }
  }
}
