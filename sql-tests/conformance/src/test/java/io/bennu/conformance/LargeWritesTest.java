package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Writes that are too large for memory behave as small ones do. Here a dozen rows are large. */
class LargeWritesTest extends OnEveryUrl {
  private static final int ROWS = 200;
  private static final String SUMS = "SELECT COUNT(*), SUM(k), SUM(u) FROM t";

  private Connection large;

  @BeforeEach
  void fill() throws SQLException {
    large = connectWithLittleMemory();
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, u INTEGER UNIQUE CHECK (u >= 0), s VARCHAR)");
    assertThat(batch("INSERT INTO t VALUES (?, ?, ?)", 0, ROWS)).hasSize(ROWS).containsOnly(1);
  }

  /** Runs the statement for the numbers of a range, out of order, each with itself and its text. */
  private int[] batch(String sql, int from, int to) throws SQLException {
    try (PreparedStatement write = large.prepareStatement(sql)) {
      for (int i = 0; i < to - from; i++) {
        int k = from + i * 7 % (to - from);
        Sql.bind(write, k, k, k % 5 == 0 ? null : "s" + k).addBatch();
      }
      return write.executeBatch();
    }
  }

  @Test
  void constraintsAreJudgedOnTheEndState() throws SQLException {
    assertThat(Sql.run(large, "UPDATE t SET u = 199 - u")).isEqualTo(ROWS);
    assertThat(Sql.run(large, "UPDATE t SET k = k + 1")).isEqualTo(ROWS);
    Sql.fails("23505", () -> Sql.run(large, "UPDATE t SET u = MOD(u, 199)"));
    Sql.fails("23514", () -> Sql.run(large, "UPDATE t SET u = 198 - u"));
    Sql.fails("23505", () -> Sql.run(large, "INSERT INTO t (k) SELECT 1000 + MOD(k, 199) FROM t"));
    Sql.fails("23505", () -> batch("INSERT INTO t VALUES (?, ?, ?)", ROWS, 2 * ROWS));
    assertThat(query(SUMS)).containsExactly("200 | 20100 | 19900");
    assertThat(query("SELECT k, s FROM t WHERE u = 192")).containsExactly("8 | s7");
  }

  @Test
  void aKeyThatIsWrittenOftenKeepsItsLastValueAndIsOneChange() throws SQLException {
    String position = query("SELECT CHANGE_POSITION('t')").get(0);
    Sql.run(
        large,
        "UPSERT INTO t (k, s) SELECT MOD(a.k, 2), a.k || '/' || b.k FROM t a, t b WHERE b.k < 60"
            + " ORDER BY a.k, b.k");
    assertThat(query("SELECT s FROM t WHERE k < 2")).containsExactly("198/59", "199/59");
    assertThat(query("SELECT COUNT(*) FROM TABLE(CHANGES('t', " + position + "))"))
        .containsExactly("2");
  }

  @Test
  void mergesAndDuplicateKeysMeetTheirRows() throws SQLException {
    String merge = "MERGE INTO t USING (SELECT %s AS k FROM t) n ON t.k = n.k"
        + " WHEN MATCHED THEN UPDATE SET s = 'met' WHEN NOT MATCHED THEN INSERT (k) VALUES (n.k)";
    Sql.fails("21000", () -> Sql.run(large, merge.formatted("MOD(k, 199)")));
    assertThat(Sql.run(large, merge.formatted("k + 100"))).isEqualTo(ROWS);
    Sql.run(
        large,
        "UPSERT INTO t (k, s) SELECT 1000 + MOD(k, 3), 'x' FROM t ON DUPLICATE KEY UPDATE s = s || 'x'");
    assertThat(query("SELECT COUNT(*), COUNT(*) FILTER (WHERE s = 'met') FROM t"))
        .containsExactly("303 | 100");
    assertThat(query("SELECT LENGTH(s) FROM t WHERE k >= 1000"))
        .containsExactly("100", "100", "100");
  }

  @Test
  void aTransactionReadsItsSpilledWritesAndTakesThemBack() throws SQLException {
    large.setAutoCommit(false);
    batch("UPSERT INTO t VALUES (?, ?, ?)", ROWS, 2 * ROWS);
    Savepoint loaded = large.setSavepoint();
    assertThat(Sql.run(large, "DELETE FROM t WHERE k >= 100")).isEqualTo(300);
    try (Statement open = large.createStatement()) {
      ResultSet beforeRollback = open.executeQuery("SELECT k FROM t WHERE k > 97");
      large.rollback(loaded);
      assertThat(Sql.rows(beforeRollback)).containsExactly("98", "99");
    }
    Sql.fails("23505", () -> Sql.run(large, "INSERT INTO t (k) SELECT k + 399 FROM t"));
    Sql.fails("23514", () -> Sql.run(large, "UPDATE t SET u = u - 1"));
    assertThat(Sql.rows(large, SUMS)).containsExactly("400 | 79800 | 79800");
    assertThat(query(SUMS)).containsExactly("200 | 19900 | 19900");
    large.commit();
    assertThat(query(SUMS)).containsExactly("400 | 79800 | 79800");
  }

  @Test
  void aTransactionLosesToAWriteAfterItsSnapshot() throws SQLException {
    large.setAutoCommit(false);
    Sql.run(large, "UPDATE t SET s = 'all'");
    run("UPDATE t SET s = 'one' WHERE k = 150");
    Sql.fails("40001", large::commit);
    assertThat(query("SELECT s FROM t WHERE s IN ('all', 'one')")).containsExactly("one");
  }

  @Test
  void aTenantWritesAndSumsOnlyItsOwnRows() throws SQLException {
    run("CREATE TABLE m (o VARCHAR NOT NULL, k INTEGER NOT NULL, n INTEGER,"
        + " CONSTRAINT pk PRIMARY KEY (o, k)) MULTI_TENANT=true, SALT_BUCKETS=3");
    for (String name : List.of("a", "b")) {
      Sql.run(connectWithLittleMemory("TenantId=" + name), "UPSERT INTO m SELECT k, 1 FROM t");
    }
    Connection tenant = connect("TenantId=b");
    tenant.setAutoCommit(false);
    Sql.run(tenant, "UPDATE m SET n = 10 WHERE k = 5", "DELETE FROM m WHERE k = 6");
    assertThat(Sql.rows(tenant, "SELECT COUNT(*), SUM(n) FROM m")).containsExactly("199 | 208");
    assertThat(query("SELECT o, COUNT(*) FROM m GROUP BY o ORDER BY o"))
        .containsExactly("a | 200", "b | 200");
  }

  @Test
  void dynamicCellsFollowTheirRowsAndComeBackWithThem() throws Exception {
    Sql.run(large, "UPSERT INTO t (k, extra INTEGER) SELECT k, k FROM t");
    long before = Sql.markTime();
    Sql.run(large, "DELETE FROM t WHERE k < 100", "UPDATE t SET k = k - 100");
    assertThat(query("SELECT COUNT(extra), MIN(extra - k), MAX(extra - k) FROM t (extra INTEGER)"))
        .containsExactly("100 | 100 | 100");
    Sql.run(
        large,
        "UPSERT INTO t (k, u, s) SELECT k, k, CASE WHEN MOD(k, 5) > 0 THEN 's' || k END FROM t");
    assertThat(Sql.run(large, "FLASHBACK TABLE t TO TIMESTAMP " + before)).isEqualTo(ROWS);
    assertThat(query("SELECT COUNT(*), SUM(u) FROM t (extra INTEGER) WHERE extra = k"))
        .containsExactly("200 | 19900");
  }
}
