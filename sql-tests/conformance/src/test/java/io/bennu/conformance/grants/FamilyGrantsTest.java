package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Condition;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A grant on a column family gives its columns and the key, by every way of reading. */
class FamilyGrantsTest extends Office {
  private static final String CARD = "GRANT SELECT ON FAMILY hr.staff.card TO ann";

  @Test
  void aHiddenTableIsRefusedLikeAMissingOne() {
    String hidden = fails("42501", () -> rows(ann, "SELECT * FROM hr.staff")).getMessage();
    String missing = fails("42501", () -> rows(ann, "SELECT * FROM hr.stuff")).getMessage();
    assertThat(hidden.replace("STAFF", "STUFF")).isEqualTo(missing);
  }

  @Test
  void aGrantOnTheSchemaTellsThatATableIsMissing() throws SQLException {
    admin("GRANT SELECT ON SCHEMA hr TO ann");
    fails("42S02", () -> rows(ann, "SELECT * FROM hr.stuff"));
    fails("42S22", () -> rows(ann, "SELECT bonus FROM hr.staff"));
  }

  @Test
  void noClauseReadsAnotherFamily() throws SQLException {
    admin(CARD);
    assertThat(rows(ann, "SELECT * FROM hr.staff WHERE id = 1")).containsExactly("1 | Ann | Oslo");
    assertThat(rows(ann, "SELECT COUNT(*) FROM hr.staff")).containsExactly("3");
    refused(
        "SELECT salary FROM hr.staff",
        "SELECT bonus FROM hr.staff",
        "SELECT pay.* FROM hr.staff",
        "SELECT id FROM hr.staff WHERE salary > 5",
        "SELECT id FROM hr.staff ORDER BY salary",
        "SELECT SUM(salary) FROM hr.staff",
        "SELECT a.id FROM hr.staff a JOIN hr.staff b ON a.id = b.salary",
        "SELECT * FROM hr.staff (pay.salary INTEGER)",
        "SELECT * FROM hr.staff (pay.bonus INTEGER)",
        "EXPLAIN SELECT salary FROM hr.staff");
  }

  @Test
  void thePastAndTheFeedShowOnlyTheFamily() throws Exception {
    long before = Sql.markTime();
    admin(
        "UPDATE hr.staff SET site = 'Bonn', salary = 7002 WHERE id = 1",
        "UPSERT INTO hr.staff (id, pay.vault INTEGER, card.room INTEGER) VALUES (1, 7001, 12)",
        "CREATE CDC moves ON hr.staff INCLUDE (PRE, POST, CHANGE)",
        "UPDATE hr.staff SET site = 'Bern', salary = 7003 WHERE id = 2",
        "GRANT SELECT ON hr.moves TO ann",
        CARD);
    for (String rows : List.of(
        "hr.staff FOR SYSTEM_TIME ALL",
        "hr.staff FOR SYSTEM_TIME AS OF " + before,
        "hr.staff (card.room INTEGER)",
        "hr.moves",
        "TABLE(CELLS('hr.staff'))",
        "TABLE(CHANGES('hr.staff', NULL))")) {
      String text = String.join("\n", rows(ann, "SELECT * FROM " + rows));
      assertThat(text).as(rows).containsAnyOf("Oslo", "Bonn");
      assertHidesSecrets(text.replaceAll("\\d{13,}", ""));
    }
    assertThat(rows(ann, "SELECT * FROM TABLE(CELLS('hr.staff')) WHERE family = 'PAY'"))
        .isEmpty();
    assertThat(rows(ann, "SELECT COUNT(WRITETIME(name)) FROM hr.staff")).containsExactly("3");
    try (Connection then = database.connect("user=ann", "password=a", "CurrentSCN=" + before)) {
      assertThat(rows(then, "SELECT * FROM hr.staff WHERE id = 1"))
          .containsExactly("1 | Ann | Oslo");
      admin("REVOKE SELECT ON hr.staff FROM ann");
      fails("42501", () -> rows(then, "SELECT * FROM hr.staff WHERE id = 1"));
    }
  }

  @Test
  void anIndexServesOnlyIfAllThatItTellsIsGranted() throws SQLException {
    admin(
        "CREATE INDEX by_name ON hr.staff (name)",
        "CREATE INDEX vault_a ON hr.staff (site) INCLUDE (salary)",
        "CREATE INDEX vault_b ON hr.staff (site) WHERE salary > 7001",
        "CREATE INDEX vault_c ON hr.staff (salary / 2)",
        CARD);
    assertThat(rows(ann, "EXPLAIN SELECT id FROM hr.staff WHERE name = 'Bob'").toString())
        .contains("BY_NAME");
    assertThat(rows(ann, "SELECT id FROM hr.staff WHERE name = 'Bob'")).containsExactly("2");
    assertThat(rows(ann, "SELECT id FROM hr.staff WHERE site = 'Rome'")).containsExactly("3");
    assertThat(rows(ann, "SELECT COUNT(*) FROM hr.by_name")).containsExactly("3");
    refused("SELECT * FROM hr.vault_a", "SELECT * FROM hr.vault_b", "SELECT * FROM hr.vault_c");
    assertHidesSecrets(
        rows(ann.getMetaData().getIndexInfo(null, "HR", "STAFF", false, true)).toString());
  }

  @Test
  void theCatalogShowsOnlyWhatIsGranted() throws SQLException {
    admin(
        "ALTER TABLE hr.staff ADD CONSTRAINT vault_rule CHECK (salary < 9999)",
        "CREATE INDEX vault_index ON hr.staff (salary)",
        "CREATE SCHEMA vault_schema",
        "CREATE TABLE vault.t (k INTEGER PRIMARY KEY)",
        "CREATE TABLE hr.vault_table (k INTEGER PRIMARY KEY)",
        "CREATE VIEW hr.vault_view AS SELECT * FROM hr.staff WHERE salary = 7001",
        "CREATE SEQUENCE hr.vault_sequence",
        "CREATE USER vault_user PASSWORD 'v'",
        "GRANT SELECT ON hr.staff TO vault_user");
    assertThat(catalog()).doesNotContain("STAFF");
    admin(CARD);
    assertThat(catalog()).contains("STAFF", "SITE");
    assertHidesSecrets(catalog() + rows(ann, "SHOW CREATE TABLE hr.staff"));
  }

  @Test
  void aWriteNeedsItsFamiliesAndReadsOnlyWhatIsGranted() throws SQLException {
    admin("GRANT UPSERT ON FAMILY hr.staff.card TO ann");
    run(
        ann,
        "UPSERT INTO hr.staff VALUES (1, 'Anne', 'Oslo')",
        "INSERT INTO hr.staff (id) VALUES (4)",
        "UPSERT INTO hr.staff (id, name) VALUES (4, 'Di') ON DUPLICATE KEY UPDATE name = 'Dee'",
        "UPSERT INTO hr.staff (id, card.room INTEGER) VALUES (4, 12)");
    refused(
        "SELECT id FROM hr.staff WHERE id = 1",
        "UPSERT INTO hr.staff (id, salary) VALUES (1, 0)",
        "UPSERT INTO hr.staff (id, pay.salary INTEGER) VALUES (1, 0)",
        "UPSERT INTO hr.staff (id, name) VALUES (1, 'x') RETURNING site",
        "UPSERT INTO hr.staff (id) VALUES (1) ON DUPLICATE KEY UPDATE name = site",
        "UPDATE hr.staff SET name = 'x'",
        "DELETE FROM hr.staff WHERE id = 1");
    admin(CARD, "GRANT DELETE ON hr.staff TO ann");
    refused("DELETE FROM hr.staff WHERE salary > 5", "UPDATE hr.staff SET id = 9 WHERE id = 1");
    assertThat(run(ann, "UPDATE hr.staff SET site = name WHERE id = 4")).isEqualTo(1);
    assertThat(run(ann, "DELETE FROM hr.staff WHERE name = 'Bob'")).isEqualTo(1);
    assertThat(rows(root, "SELECT * FROM hr.staff"))
        .containsExactly("1 | Anne | Oslo | 7001", "3 | Cy | Rome | 7003", "4 | Dee | Dee | NULL");
  }

  @Test
  void aWriterWhoCannotReadFillsDefaultsAndIdentities() throws SQLException {
    admin(
        "CREATE TABLE log (line VARCHAR, author VARCHAR DEFAULT CURRENT_USER)",
        "CREATE TABLE note (k INTEGER PRIMARY KEY, n INTEGER GENERATED ALWAYS AS IDENTITY, v VARCHAR)",
        "GRANT UPSERT ON log, note TO ann");
    ann.setAutoCommit(false);
    run(ann, "INSERT INTO log (line) VALUES ('a')", "UPSERT INTO note (k, v) VALUES (1, 'b')");
    run(ann, "UPSERT INTO note (k, v) VALUES (1, 'c'), (2, 'd')");
    ann.commit();
    assertThat(rows(root, "SELECT * FROM log")).containsExactly("a | ANN");
    assertThat(rows(root, "SELECT k, v FROM note")).containsExactly("1 | c", "2 | d");
  }

  @Test
  void aViolationQuotesNoHiddenValue() throws SQLException {
    admin(
        "ALTER TABLE hr.staff ADD CHECK (site <> 'Bonn' OR salary < 5)",
        "UPSERT INTO hr.staff VALUES (4, 'Di', 'Oslo', 7001)",
        "CREATE UNIQUE INDEX vault_a ON hr.staff (name, salary)",
        "ALTER TABLE hr.staff ALTER COLUMN salary SET NOT NULL",
        "GRANT SELECT, UPSERT ON FAMILY hr.staff.card TO ann");
    failsDiscreetly("23514", "UPDATE hr.staff SET site = 'Bonn' WHERE id = 1");
    failsDiscreetly("23505", "UPSERT INTO hr.staff (id, name) VALUES (4, 'Ann')");
    failsDiscreetly("23502", "UPSERT INTO hr.staff (id, name) VALUES (5, 'Ed')");
  }

  @Test
  void theCellApiAndRawTablesGoByFamily() throws SQLException {
    root.unwrap(CellStore.class)
        .createTable("bag", Family.named("OPEN"), Family.named("PAY"))
        .mutate(Mutation.of("r").put("OPEN", "A", "1").put("PAY", "SALARY", "7001"));
    CellTable bag = ann.unwrap(CellStore.class).table("bag");
    fails("42501", () -> bag.get("r"));
    admin("GRANT SELECT, UPSERT ON FAMILY bag.\"OPEN\" TO ann");
    assertThat(bag.get("r")).extracting(cell -> cell.family()).containsExactly("OPEN");
    Mutation put = Mutation.of("r").put("OPEN", "A", "2");
    assertThat(bag.checkAndMutate(Condition.exists("OPEN", "A"), put)).isTrue();
    fails("42501", () -> bag.get(Read.row("r").family("PAY")));
    fails("42501", () -> bag.get(Read.row("r").family("NONE")));
    fails("42501", () -> bag.checkAndMutate(Condition.equal("PAY", "SALARY", "7001"), put));
    fails(
        "42501",
        () -> bag.checkAndMutate(
            Condition.absent("OPEN", "A"), put, Mutation.of("r").deleteFamily("PAY")));
    fails("42501", () -> bag.increment("r", "PAY", "N", 1));
    fails("42501", () -> bag.mutate(Mutation.of("r").deleteRow()));
    fails("42501", () -> bag.mutate(Mutation.of("r").deleteColumn("OPEN", "A")));
    fails("42501", () -> bag.addFamily("MINE"));

    admin("CREATE TABLE bag (k VARCHAR PRIMARY KEY, \"OPEN\".a VARCHAR, pay.salary VARCHAR)");
    run(ann, "UPSERT INTO bag VALUES ('s', '3')");
    assertThat(rows(ann, "SELECT * FROM bag")).containsExactly("r | 2", "s | 3");
    refused("SELECT salary FROM bag", "SELECT * FROM bag (pay.salary VARCHAR)");
    assertThat(rows(ann, "SELECT DISTINCT family FROM TABLE(CELLS('bag'))"))
        .containsExactly("OPEN");
    assertHidesSecrets(catalog());
  }

  @Test
  void aTenantsUserNeedsGrantsToo() throws SQLException {
    admin(
        """
        CREATE TABLE t (org VARCHAR NOT NULL, k INTEGER NOT NULL, card.v VARCHAR, pay.salary INTEGER,
          PRIMARY KEY (org, k)) MULTI_TENANT = TRUE""",
        "UPSERT INTO t VALUES ('acme', 1, 'a', 7001), ('zeta', 2, 'z', 7002)",
        "CREATE VIEW shorter AS SELECT k FROM t WHERE salary > 0",
        "CREATE USER app PASSWORD 'p' TENANT 'acme'");
    try (Connection app = database.connect("user=app", "password=p")) {
      fails("42501", () -> rows(app, "SELECT * FROM t"));
      admin("GRANT SELECT ON shorter TO app");
      assertThat(rows(app, "SELECT * FROM shorter")).containsExactly("1");
      admin("GRANT SELECT, UPSERT ON FAMILY t.card TO app");
      run(app, "UPSERT INTO t VALUES (3, 'b')");
      assertThat(rows(app, "SELECT * FROM t")).containsExactly("1 | a", "3 | b");
      assertThat(rows(app, "SELECT k, \"VALUE\" FROM TABLE(CELLS('t')) WHERE qualifier <> '_0'"))
          .containsExactly("1 | a", "3 | b");
    }
  }
}
