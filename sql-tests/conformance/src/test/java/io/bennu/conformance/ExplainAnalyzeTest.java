package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.exec.spill.Workspace;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExplainAnalyzeTest extends OnEveryUrl {
  private static final String NUMBERS =
      "WITH RECURSIVE r (i) AS (VALUES 1 UNION ALL SELECT i + 1 FROM r WHERE i < 128)";

  /** Three full blocks. */
  @BeforeEach
  void createNumbers() throws SQLException {
    run(
        "CREATE TABLE n (k INTEGER PRIMARY KEY, v INTEGER)",
        "UPSERT INTO n " + NUMBERS + " SELECT (a.i - 1) * 128 + b.i, (a.i - 1) * 128 + b.i"
            + " FROM r a, r b WHERE a.i <= 48 ORDER BY 1");
  }

  private static List<String> withoutTimes(List<String> lines) {
    return lines.stream()
        .map(line -> line.strip().replaceAll(" in \\d+\\.\\d\\d ms", ""))
        .toList();
  }

  private static List<String> analyze(Connection on, String sql) throws SQLException {
    return withoutTimes(Sql.rows(on, "EXPLAIN ANALYZE " + sql));
  }

  @Test
  void countsRowsOfEachOperatorAndWhatTheScanSkips() throws SQLException {
    String sql = "SELECT v FROM n WHERE v <= 20 ORDER BY v DESC LIMIT 5";
    if (database.kind() == TestDatabase.Kind.CLUSTER) {
      // A region knows no bounds of its values.
      assertThat(analyze(connection, sql))
          .containsSubsequence(
              "TOP-N BY V DESC LIMIT 5 [store] (5 rows)",
              "FILTER BY V <= 20 [store] (20 rows)",
              "FULL SCAN OVER N [store] (6144 rows)",
              "read 6144 rows, 48.0 KB; skipped 0 rows, 0 bytes");
      return;
    }
    // In memory, the newest block has no bounds yet.
    assertThat(analyze(connection, sql))
        .anyMatch(line -> line.endsWith("skipped 2048 rows, 16.0 KB"));
    run("COMPACT TABLE n");
    assertThat(analyze(connection, sql))
        .containsSubsequence(
            "TOP-N BY V DESC LIMIT 5 [store] (5 rows)",
            "FILTER BY V <= 20 [store] (20 rows)",
            "FULL SCAN OVER N [store] (2048 rows)",
            "read 2048 rows, 16.2 KB; skipped 4096 rows, 32.0 KB",
            "TOTAL 5 rows");
  }

  @Test
  void everyShapeOfPlanGivesAsManyRowsAsItsQuery() throws SQLException {
    run("CREATE INDEX by_v ON n (v)");
    for (String sql : List.of(
        "SELECT * FROM n WHERE k IN (1, 2, -1)",
        "SELECT DISTINCT v % 7 FROM n",
        "SELECT a.k FROM n a JOIN n b ON a.v = b.k + 1 WHERE a.k < 100",
        "SELECT /*+ USE_SORT_MERGE_JOIN */ a.k FROM n a FULL JOIN n b ON a.k = b.k",
        "SELECT * FROM (SELECT k, RANK() OVER (ORDER BY k DESC) r FROM n) WHERE r < 4",
        "WITH c AS (SELECT k FROM n WHERE k < 9) SELECT * FROM c UNION ALL SELECT * FROM c",
        "SELECT v % 2, v % 3, COUNT(*) FROM n GROUP BY CUBE (v % 2, v % 3)",
        "SELECT k FROM n WHERE v > (SELECT AVG(v) FROM n) AND RAND() < 2 OFFSET 3",
        NUMBERS + " SELECT * FROM r JOIN n ON k = i",
        "SELECT * FROM n WHERE k < 5 FOR UPDATE")) {
      int rows = query(sql).size();
      List<String> lines = analyze(connection, sql);
      assertThat(lines).as(sql).last().isEqualTo("TOTAL " + rows + " rows");
      assertThat(lines).as(sql).anyMatch(line -> line.endsWith("] (" + rows + " rows)"));
      assertThat(lines).as(sql).anyMatch(line -> line.startsWith("read "));
    }
  }

  @Test
  void joinsTheDriversFiguresToTheStores() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(
        "EXPLAIN ANALYZE SELECT COUNT(*) FROM n WHERE k <= ? AND RAND() < 2")) {
      fails("07001", statement::executeQuery);
      assertThat(withoutTimes(Sql.rows(Sql.bind(statement, 7).executeQuery())))
          .containsSubsequence(
              "AGGREGATE COUNT(*) [driver] (1 row)",
              "FILTER BY RAND() < 2 [driver] (7 rows)",
              "RANGE SCAN OVER N [store] (7 rows)");
    }
    Connection writer = transaction();
    Sql.run(writer, "UPSERT INTO n VALUES (0, 0)");
    assertThat(analyze(writer, "SELECT k FROM n WHERE v < 3")).last().isEqualTo("TOTAL 3 rows");
  }

  @Test
  void namesTheOperatorThatSpills() throws SQLException {
    System.setProperty(Workspace.MOST_HELD, "4096");
    List<String> lines;
    try {
      lines = analyze(connection, "SELECT k, v FROM n ORDER BY v DESC");
    } finally {
      System.clearProperty(Workspace.MOST_HELD);
    }
    assertThat(lines.get(0)).isEqualTo("SORT BY V DESC [store] (6144 rows)");
    assertThat(lines.get(1)).matches("spilled [\\d.]+ .B to disk");
    assertThat(lines.subList(2, lines.size())).noneMatch(line -> line.startsWith("spilled"));
  }

  @Test
  void writeIsReadAndNotWritten() throws SQLException {
    connection.setReadOnly(true);
    for (String sql : List.of(
        "DELETE FROM n WHERE k <= 10",
        "UPDATE n SET v = 0 WHERE k <= 10 RETURNING k",
        "UPSERT INTO n SELECT -k, v FROM n WHERE k <= 10")) {
      assertThat(analyze(connection, sql))
          .endsWith(
              "TOTAL 10 rows", "NOTHING WAS WRITTEN: EXPLAIN ANALYZE runs only what a write reads");
    }
    assertThat(analyze(connection, "INSERT INTO n VALUES (0, 0)"))
        .last()
        .asString()
        .startsWith("NOTHING WAS WRITTEN");
    assertThat(query("SELECT COUNT(*), MIN(v) FROM n")).containsExactly("6144 | 1");
  }

  @Test
  void failureIsTheQuerysAndLeavesNoFigures() throws SQLException {
    fails("22012", () -> analyze(connection, "SELECT 1 / (v - 5) FROM n"));
    assertThat(analyze(connection, "SELECT v FROM n WHERE k = 1")).contains("TOTAL 1 row");
  }

  @Test
  void tenantIsToldNothingOfOtherTenantsRows() throws SQLException {
    run(
        "CREATE TABLE m (t VARCHAR, k INTEGER, v INTEGER, PRIMARY KEY (t, k)) MULTI_TENANT = true",
        "UPSERT INTO m SELECT CASE WHEN k <= 3 THEN 'a' ELSE 'b' END, k, v FROM n",
        "COMPACT TABLE m");
    Connection tenant = connect("TenantId=a");
    assertThat(analyze(tenant, "SELECT v FROM m WHERE v > 0"))
        .contains("read 3 rows, 24 bytes; skipped 0 rows, 0 bytes");
    assertThat(analyze(tenant, "SELECT v FROM m WHERE v < 0"))
        .noneMatch(line -> line.matches(".*skipped [1-9].*"));
  }
}
