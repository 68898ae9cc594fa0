package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.SqlError;
import io.bennu.cells.CellStore;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A grant on a view gives exactly the view's rows and columns. */
class ViewGrantsTest extends Office {
  private void lendOslo(String privileges) throws SQLException {
    admin(
        "CREATE VIEW hr.oslo (desk INTEGER) AS SELECT * FROM hr.staff WHERE site = 'Oslo'",
        "ALTER VIEW hr.oslo DROP COLUMN salary",
        "GRANT " + privileges + " ON hr.oslo TO ann");
  }

  @Test
  void aViewOfOneTableGivesItsRowsAndColumns() throws SQLException {
    lendOslo("SELECT");
    admin("CREATE INDEX by_name ON hr.oslo (name)", "CREATE INDEX vault ON hr.staff (name)");
    assertThat(rows(ann, "SELECT * FROM hr.oslo"))
        .containsExactly("1 | Ann | Oslo | NULL", "2 | Bob | Oslo | NULL");
    assertThat(rows(ann, "SELECT id FROM hr.oslo WHERE name IN ('Bob', 'Cy')"))
        .containsExactly("2");
    assertThat(rows(ann, "SELECT a.name FROM hr.oslo a JOIN hr.oslo b ON a.id = b.id + 1"))
        .containsExactly("Bob");
    assertThat(rows(ann, "SELECT COUNT(*) FROM hr.oslo FOR SYSTEM_TIME ALL")).containsExactly("2");
    refused(
        "SELECT * FROM hr.staff",
        "SELECT * FROM hr.\"OSLO$ROWS\"",
        "SELECT * FROM TABLE(CELLS('hr.\"OSLO$ROWS\"'))",
        "SELECT * FROM hr.oslo (card.room INTEGER)",
        "SELECT * FROM TABLE(CHANGES('hr.oslo', NULL))",
        "UPSERT INTO hr.oslo (id) VALUES (1)");
    String shown = catalog() + rows(ann, "EXPLAIN SELECT * FROM hr.oslo");
    assertThat(shown).contains("OSLO", "DESK").doesNotContain("STAFF");
    assertHidesSecrets(shown);
  }

  @Test
  void theViewsBeneathHoldAndStayHidden() throws SQLException {
    admin(
        "CREATE VIEW hr.vault AS SELECT * FROM hr.staff WHERE name > 'B'",
        "CREATE VIEW hr.late AS SELECT * FROM hr.vault WHERE id < 100",
        "ALTER VIEW hr.late DROP COLUMN salary",
        "CREATE INDEX by_name ON hr.staff (name)",
        "GRANT SELECT ON hr.late TO ann");
    for (int round = 0; round < 2; round++) {
      assertThat(rows(ann, "SELECT name FROM hr.late")).containsExactly("Bob", "Cy");
      assertThat(rows(ann, "SELECT id FROM hr.late WHERE name = 'Ann'")).isEmpty();
      assertThat(rows(ann, "SELECT id FROM hr.late WHERE 1 / (id - 1) >= 0")).hasSize(2);
      assertHidesSecrets(catalog() + rows(ann, "SHOW CREATE VIEW hr.late"));
      admin("GRANT SELECT ON FAMILY hr.staff.card TO ann");
    }
  }

  @Test
  void aWriteStaysInsideTheView() throws SQLException {
    lendOslo("SELECT, UPSERT, DELETE");
    run(
        ann,
        "UPSERT INTO hr.oslo (id, name, desk) VALUES (4, 'Di', 7)",
        "INSERT INTO hr.oslo (id) VALUES (5)",
        "UPDATE hr.oslo SET name = 'Anne' WHERE id IN (1, 3)",
        "UPSERT INTO hr.oslo (id) VALUES (4) ON DUPLICATE KEY UPDATE name = name || '!'",
        "DELETE FROM hr.oslo WHERE id IN (2, 3, 5)");
    refused(
        "UPSERT INTO hr.oslo (id) VALUES (3)",
        "UPSERT INTO hr.oslo (id) VALUES (3) ON DUPLICATE KEY UPDATE name = 'x' RETURNING name",
        "UPSERT INTO hr.oslo (id, card.x INTEGER) VALUES (1, 1)",
        "UPDATE hr.oslo SET id = 9 WHERE id = 1");
    failsDiscreetly("23505", "INSERT INTO hr.oslo (id) VALUES (3)");
    failsDiscreetly("44000", "UPDATE hr.oslo SET site = 'Rome'");
    ann.setAutoCommit(false);
    run(ann, "UPSERT INTO hr.oslo (id, name) VALUES (6, 'Flo')");
    assertThat(rows(ann, "SELECT id FROM hr.oslo FOR UPDATE")).containsExactly("1", "4", "6");
    ann.commit();
    assertThat(rows(root, "SELECT * FROM hr.staff"))
        .containsExactly(
            "1 | Anne | Oslo | 7001",
            "3 | Cy | Rome | 7003",
            "4 | Di! | Oslo | NULL",
            "6 | Flo | Oslo | NULL");
  }

  @Test
  void aViewThatFixesAKeyPartTakesBlindWrites() throws SQLException {
    admin(
        "CREATE TABLE asset (kind CHAR(5) NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (kind, id))",
        "CREATE VIEW pump (bar DOUBLE) AS SELECT * FROM asset WHERE kind = 'pump'",
        "GRANT UPSERT ON pump TO ann");
    run(ann, "UPSERT INTO pump (id, bar) VALUES (1, 6.5)");
    refused("SELECT * FROM pump", "UPSERT INTO \"PUMP$ROWS\" VALUES ('valve', 2)");
    assertThat(rows(root, "SELECT id, bar FROM pump")).containsExactly("1 | 6.5");
  }

  @Test
  void aViewOfAnyQueryGivesItsResult() throws SQLException {
    admin(
        "CREATE TABLE vault (site VARCHAR PRIMARY KEY, land VARCHAR)",
        "UPSERT INTO vault VALUES ('Oslo', 'NO'), ('Rome', 'IT')",
        "CREATE VIEW names AS SELECT id, UPPER(name) AS \"a \"\"b\" FROM hr.staff WHERE salary > 7001",
        "CREATE VIEW mine AS SELECT id FROM hr.staff WHERE UPPER(name) = CURRENT_USER",
        "CREATE VIEW lands AS SELECT land, COUNT(*) n FROM hr.staff JOIN vault USING (site) GROUP BY land",
        "CREATE VIEW best AS SELECT name FROM hr.staff WHERE salary = (SELECT MAX(salary) FROM hr.staff) AND NOW() > DATE '2001-01-01'",
        "CREATE VIEW nested AS SELECT COUNT(*) n FROM names",
        "GRANT SELECT ON names, mine, lands, best, nested TO ann");
    assertThat(rows(ann, "SELECT * FROM mine")).containsExactly("1");
    for (String query : List.of(
        "SELECT * FROM names ORDER BY id",
        "SELECT * FROM names WHERE id = 2",
        "SELECT * FROM names WHERE id IN (1, 3) AND 2.5 < id AND \"a \"\"b\" <> 'x'",
        "SELECT COUNT(*) FROM names",
        "SELECT * FROM lands WHERE n > 1",
        "SELECT * FROM best, nested",
        "SELECT a.id, (SELECT COUNT(*) FROM names b WHERE b.id < a.id) FROM names a ORDER BY 1",
        "SELECT id FROM names a WHERE EXISTS (SELECT 1 FROM lands WHERE n + 1 > a.id OR land = 'x')",
        "SELECT DISTINCT id FROM names ORDER BY id DESC LIMIT 1")) {
      assertThat(rows(ann, query)).as(query).isNotEmpty().isEqualTo(rows(root, query));
    }
    assertThat(rows(ann, "SELECT id FROM names WHERE 1 / (id - 1) >= 0")).hasSize(2);
    refused("SELECT * FROM vault", "SELECT * FROM hr.staff");
    String shown =
        catalog() + rows(ann, "SHOW CREATE VIEW lands") + rows(ann, "EXPLAIN SELECT * FROM lands");
    assertThat(shown).contains("LANDS").doesNotContain("STAFF");
    assertHidesSecrets(shown);
  }

  @Test
  void aViewFollowsItsTablesAndItsText() throws Exception {
    admin("CREATE VIEW names AS SELECT name FROM hr.staff", "GRANT SELECT ON names TO ann");
    long before = Sql.markTime();
    try (PreparedStatement query = ann.prepareStatement("SELECT * FROM names WHERE name > ?")) {
      assertThat(rows(bind(query, "B").executeQuery())).containsExactly("Bob", "Cy");
      ann.setAutoCommit(false);
      ann.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      assertThat(rows(query.executeQuery())).hasSize(2);
      admin("CREATE INDEX by_name ON hr.staff (name)", "DELETE FROM hr.staff WHERE id = 3");
      assertThat(rows(query.executeQuery())).containsExactly("Bob", "Cy");
      ann.commit();
      assertThat(rows(query.executeQuery())).containsExactly("Bob");
      try (Connection then = database.connect("user=ann", "password=a", "CurrentSCN=" + before)) {
        assertThat(rows(then, "SELECT COUNT(*) FROM names")).containsExactly("3");
      }
      admin("CREATE OR REPLACE VIEW names (name) AS SELECT site FROM hr.staff WHERE id = 1");
      assertThat(rows(query.executeQuery())).containsExactly("Oslo");
      admin("REVOKE SELECT ON names FROM ann");
      fails("42501", query::executeQuery);
    }
  }

  @Test
  void aViewReadsTheTimeAsItsReaderDoes() throws SQLException {
    admin(
        "CREATE VIEW clock AS SELECT NOW() t, PHOENIX_ROW_TIMESTAMP() w FROM hr.staff WHERE id = 1",
        "GRANT SELECT ON clock TO ann");
    String agrees = "SELECT ABS(t - NOW()) < 0.01, w FROM clock";
    TimeZone original = TimeZone.getDefault();
    try (Connection phoenixAnn = database.connect("user=ann", "password=a", "Mode=phoenix");
        Connection phoenixRoot = database.connect("user=root", "password=r", "Mode=phoenix");
        PreparedStatement kept = ann.prepareStatement(agrees)) {
      for (String zone : List.of("Asia/Tokyo", "America/Lima")) {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        assertThat(rows(kept.executeQuery())).isEqualTo(rows(root, agrees));
        assertThat(rows(phoenixAnn, agrees)).isEqualTo(rows(phoenixRoot, agrees));
        assertThat(rows(root, agrees)).singleElement().asString().startsWith("true");
      }
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @Test
  void aLongWriteIsJudgedKeyByKey() throws SQLException {
    admin(
        "CREATE TABLE t (a INTEGER NOT NULL, b VARCHAR, v INTEGER, PRIMARY KEY (a, b))",
        "UPSERT INTO t VALUES (1499, 'x', 2), (7, NULL, 2), (8, NULL, 1)",
        "CREATE VIEW ones AS SELECT * FROM t WHERE v = 1",
        "GRANT UPSERT ON ones TO ann");
    String upsert = "UPSERT INTO ones (a, b) WITH RECURSIVE s (n) AS (SELECT 0 UNION ALL"
        + " SELECT n + 1 FROM s WHERE n < 1499) SELECT n, CASE WHEN n = %d THEN NULL ELSE '%s' END FROM s";
    refused(upsert.formatted(8, "x"), upsert.formatted(7, "y"));
    run(ann, upsert.formatted(8, "y"));
    assertThat(rows(root, "SELECT v, COUNT(*) FROM t GROUP BY v ORDER BY v"))
        .containsExactly("1 | 1500", "2 | 2");
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void viewsOverHiddenTablesAreListedWithoutColumns() throws SQLException {
    admin(
        "CREATE SCHEMA own",
        "CREATE VIEW own.a AS SELECT id FROM hr.staff",
        "CREATE VIEW own.b AS SELECT * FROM hr.staff",
        "GRANT SELECT ON SCHEMA own TO ann");
    assertThat(rows(ann.getMetaData().getTables(null, "OWN", null, null), "TABLE_NAME"))
        .containsExactly("A", "B");
    assertThat(rows(ann.getMetaData().getColumns(null, "OWN", null, null))).isEmpty();
    assertThat(rows(ann, "SELECT table_name FROM information_schema.tables"))
        .containsExactly("A", "B");
  }

  @Test
  void aViewOfARawTableGivesOnlyItsCells() throws SQLException {
    root.unwrap(CellStore.class)
        .createTable("vault", Family.named("A"))
        .mutate(List.of(
            Mutation.of("r").put("A", "X", "1").put("A", "SALARY", "7001"),
            Mutation.of("s").put("A", "X", "2")));
    admin(
        "CREATE TABLE vault (k VARCHAR PRIMARY KEY, a.x VARCHAR, a.salary VARCHAR)",
        "CREATE VIEW xs AS SELECT k, x FROM vault",
        "CREATE VIEW twos AS SELECT * FROM vault WHERE x = '2'",
        "GRANT SELECT ON xs, twos TO ann");
    assertThat(rows(ann, "SELECT * FROM xs")).containsExactly("r | 1", "s | 2");
    assertThat(rows(ann, "SELECT * FROM twos")).containsExactly("s | 2 | NULL");
    fails("42501", () -> ann.unwrap(CellStore.class).table("vault").get("r"));
  }

  @Test
  void aTransactionReadsItsOwnWritesThroughSeveralGrants() throws SQLException {
    lendOslo("SELECT, UPSERT");
    admin(
        "CREATE INDEX by_name ON hr.staff (name)",
        "CREATE UNIQUE INDEX by_desk ON hr.oslo (desk)",
        "GRANT SELECT, UPSERT ON FAMILY hr.staff.card TO ann");
    ann.setAutoCommit(false);
    run(
        ann,
        "UPDATE hr.staff SET name = 'Zed' WHERE id = 1",
        "UPDATE hr.oslo SET desk = 5 WHERE name = 'Zed'",
        "INSERT INTO hr.staff VALUES (4, 'Zed', 'Oslo')");
    for (int round = 0; round < 2; round++) {
      assertThat(rows(ann, "SELECT id FROM hr.staff WHERE name = 'Zed'")).containsExactly("1", "4");
      assertThat(rows(ann, "SELECT name FROM hr.oslo WHERE desk = 5")).containsExactly("Zed");
      assertThat(rows(ann, "SELECT COUNT(*), SUM(desk) FROM hr.oslo")).containsExactly("3 | 5");
      ann.commit();
    }
  }

  @Test
  void aFailureInsideAViewQuotesNoRow() throws SQLException {
    admin(
        "CREATE VIEW odd AS SELECT id FROM hr.staff WHERE CAST(salary AS TINYINT) > 0",
        "GRANT SELECT ON odd TO ann");
    failsDiscreetly("22003", "SELECT * FROM odd");
  }

  @Test
  void aUsersOwnViewGivesNoMoreThanTheyHave() throws SQLException {
    admin("CREATE SCHEMA own", "GRANT ALL ON SCHEMA own TO ann");
    refused(
        "CREATE VIEW own.v AS SELECT * FROM hr.staff",
        "CREATE VIEW own.v AS SELECT id FROM hr.staff");
    lendOslo("SELECT");
    admin("CREATE VIEW ids AS SELECT id FROM hr.staff", "GRANT SELECT ON hr.staff, ids TO ann");
    run(
        ann,
        "CREATE VIEW own.a AS SELECT * FROM hr.staff",
        "CREATE VIEW own.b AS SELECT id FROM hr.staff");
    assertThat(rows(ann, "SELECT COUNT(*) FROM own.a, own.b")).containsExactly("9");
    admin("REVOKE SELECT ON hr.staff FROM ann");
    refused("SELECT * FROM own.a", "SELECT * FROM own.b");
    run(
        ann,
        "CREATE VIEW own.c AS SELECT * FROM hr.oslo WHERE id > 1",
        "CREATE VIEW own.d AS SELECT name FROM hr.oslo JOIN ids USING (id)");
    assertThat(rows(ann, "SELECT name FROM own.c")).containsExactly("Bob");
    assertThat(rows(ann, "SELECT * FROM own.d ORDER BY 1")).containsExactly("Ann", "Bob");
  }

  @Test
  void onlyAnAdminReplacesAViewThatGrantsRestOn() throws SQLException {
    admin("CREATE SCHEMA own", "GRANT ALL ON SCHEMA own TO ann");
    run(ann, "CREATE VIEW own.a AS SELECT 1 n", "CREATE OR REPLACE VIEW own.a AS SELECT 2 n");
    admin("CREATE VIEW above AS SELECT n + 1 m FROM own.a", "GRANT SELECT ON above TO PUBLIC");
    refused("CREATE OR REPLACE VIEW own.a AS SELECT 3 n", "DROP VIEW own.a CASCADE");
    assertThat(rows(ann, "SELECT * FROM above")).containsExactly("3");
  }

  @Test
  void aViewOfAnyQueryIsRefusedOverUncommittedWritesToItsTables() throws SQLException {
    lendOslo("SELECT, UPSERT");
    admin(
        "CREATE TABLE log (k INTEGER PRIMARY KEY, n BIGINT)",
        "CREATE INDEX by_name ON hr.staff (name)",
        "CREATE VIEW heads AS SELECT COUNT(name) n FROM hr.staff",
        "CREATE VIEW nested AS SELECT (SELECT COUNT(*) FROM hr.oslo) + 1 n",
        "CREATE VIEW above AS SELECT n + 1 n FROM heads",
        "GRANT SELECT ON heads, nested, above TO ann",
        "GRANT SELECT, UPSERT ON log TO ann");
    ann.setAutoCommit(false);
    run(ann, "UPSERT INTO log VALUES (1, 0)", "UPSERT INTO log SELECT 2, n FROM heads");
    assertThat(rows(ann, "SELECT k FROM log JOIN heads USING (n)")).containsExactly("2");
    Savepoint unwritten = ann.setSavepoint();
    run(ann, "UPSERT INTO hr.oslo (id, name) VALUES (4, 'Di')");
    for (String sql : List.of(
        "SELECT * FROM heads",
        "SELECT * FROM nested",
        "SELECT * FROM above",
        "SELECT COUNT(*) FROM log JOIN heads USING (n)",
        "UPSERT INTO log VALUES (3, (SELECT n FROM heads))",
        "UPDATE log SET n = 1 WHERE n IN (SELECT n FROM heads)")) {
      failsDiscreetly("25000", sql);
    }
    assertThat(fails("25000", () -> rows(ann, "SELECT * FROM heads")).getMessage())
        .contains("HEADS", "Commit");
    ann.rollback(unwritten);
    assertThat(rows(ann, "SELECT * FROM heads")).containsExactly("3");
    ann.commit();
    run(ann, "UPSERT INTO hr.oslo (id, name) VALUES (4, 'Di')");
    failsDiscreetly("25000", "SELECT * FROM heads");
    ann.commit();
    assertThat(rows(ann, "SELECT * FROM heads")).containsExactly("4");
  }

  @Test
  void aWriteToAReadOnlyViewNamesOnlyTheView() throws SQLException {
    admin(
        "CREATE VIEW late AS SELECT * FROM hr.staff WHERE id > 1",
        "GRANT SELECT, UPSERT, DELETE ON late TO ann");
    for (String sql : List.of("UPSERT INTO late (id) VALUES (4)", "DELETE FROM late")) {
      assertThat(fails(SqlError.NOT_WRITABLE.sqlState(), () -> run(ann, sql)).getMessage())
          .contains("LATE is read-only")
          .doesNotContain("$", "STAFF");
    }
  }

  @Test
  void aBadRowIsReportedUnderTheViewsName() throws SQLException {
    lendOslo("SELECT, UPSERT");
    for (boolean autoCommit : List.of(true, false)) {
      ann.setAutoCommit(autoCommit);
      for (String sql : List.of(
          "UPSERT INTO hr.oslo (id, desk) VALUES (1, 9999999999)",
          "UPSERT INTO hr.oslo (id, desk) VALUES (NULL, 1)",
          "UPSERT INTO hr.oslo (id) SELECT desk FROM hr.oslo",
          "UPDATE hr.oslo SET desk = id + 9999999999",
          "UPDATE hr.oslo SET desk = id + 9999999999 WHERE id = 1",
          "INSERT INTO hr.oslo (id) VALUES (1)",
          "INSERT INTO hr.oslo (id) VALUES (8), (8)")) {
        assertThatThrownBy(() -> run(ann, sql))
            .as(sql)
            .isInstanceOf(SQLException.class)
            .hasMessageNotContainingAny("$", "STAFF");
      }
    }
    assertThat(fails("22003", () -> run(ann, "UPDATE hr.oslo SET desk = id + 9999999999"))
            .getMessage())
        .contains("HR.OSLO.DESK");
  }
}
