package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Grants take effect at once, on whatever is cached, prepared or open. */
class ChangingGrantsTest extends Office {
  @Test
  void aPreparedStatementFollowsTheGrants() throws SQLException {
    admin("CREATE ROLE clerk", "GRANT SELECT, UPSERT ON hr.staff TO clerk", "GRANT clerk TO ann");
    try (PreparedStatement get = ann.prepareStatement("SELECT * FROM hr.staff WHERE id = 1");
        PreparedStatement put = ann.prepareStatement("UPSERT INTO hr.staff (id) VALUES (1)")) {
      assertThat(rows(get.executeQuery())).containsExactly("1 | Ann | Oslo | 7001");
      put.execute();
      admin("REVOKE clerk FROM ann");
      fails("42501", get::executeQuery);
      fails("42501", put::execute);
      admin("GRANT SELECT ON FAMILY hr.staff.card TO PUBLIC");
      assertThat(rows(get.executeQuery())).containsExactly("1 | Ann | Oslo");
      admin("ALTER USER ann ADMIN");
      assertThat(rows(get.executeQuery())).containsExactly("1 | Ann | Oslo | 7001");
      admin("ALTER USER ann NO ADMIN");
      assertThat(rows(get.executeQuery())).containsExactly("1 | Ann | Oslo");
    }
  }

  @Test
  void oneUsersPlanIsNotAnothers() throws SQLException {
    admin("GRANT SELECT ON FAMILY hr.staff.card TO ann");
    String query = "SELECT * FROM hr.staff WHERE id = 3";
    for (int round = 0; round < 3; round++) {
      assertThat(rows(root, query)).containsExactly("3 | Cy | Rome | 7003");
      assertThat(rows(ann, query)).containsExactly("3 | Cy | Rome");
    }
  }

  @Test
  void aRevokeStopsAnOpenTransactionsCommit() throws SQLException {
    admin("GRANT SELECT, DELETE ON hr.staff TO ann");
    ann.setAutoCommit(false);
    run(ann, "DELETE FROM hr.staff");
    admin("REVOKE DELETE ON hr.staff FROM ann");
    fails("42501", ann::commit);
    assertThat(rows(root, "SELECT COUNT(*) FROM hr.staff")).containsExactly("3");
  }

  @Test
  void aWriteIsRefusedAtOnceEvenIfItHasNoRows() throws SQLException {
    admin("GRANT SELECT ON hr.staff TO ann");
    refused("DELETE FROM hr.staff WHERE id = 99", "UPDATE hr.staff SET site = 'x' WHERE FALSE");
    ann.setAutoCommit(false);
    refused("UPSERT INTO hr.staff (id) VALUES (9)");
  }

  @Test
  void aReaderLocksNoRows() throws SQLException {
    admin("GRANT SELECT ON hr.staff TO ann");
    ann.setAutoCommit(false);
    assertThat(rows(ann, "SELECT id FROM hr.staff FOR UPDATE")).hasSize(3);
    fails("42501", ann::commit);
    admin("GRANT DELETE ON hr.staff TO ann");
    assertThat(rows(ann, "SELECT id FROM hr.staff FOR UPDATE")).hasSize(3);
    ann.commit();
  }

  @Test
  void aNewTableOfTheSameNameHasNoGrants() throws SQLException {
    String query = "SELECT COUNT(*) FROM hr.staff";
    admin("GRANT SELECT ON hr.staff TO ann", "TRUNCATE TABLE hr.staff");
    assertThat(rows(ann, query)).containsExactly("0");
    admin("ALTER TABLE hr.staff RENAME TO crew", "CREATE TABLE hr.staff (id INTEGER PRIMARY KEY)");
    refused(query);
    assertThat(rows(ann, "SELECT COUNT(*) FROM hr.crew")).containsExactly("0");
    admin("DROP TABLE hr.crew", "FLASHBACK TABLE hr.crew TO BEFORE DROP");
    refused("SELECT COUNT(*) FROM hr.crew");
  }

  @Test
  void aTableThatLeavesTheSchemaTakesItsPastAlong() throws Exception {
    admin("GRANT SELECT ON SCHEMA hr TO ann");
    try (Connection then =
        database.connect("user=ann", "password=a", "CurrentSCN=" + Sql.markTime())) {
      assertThat(rows(then, "SELECT * FROM hr.staff")).hasSize(3);
      admin("ALTER TABLE hr.staff RENAME TO vault.staff");
      fails("42501", () -> rows(then, "SELECT * FROM hr.staff"));
    }
  }

  @Test
  void alterLeadsToNoRows() throws SQLException {
    admin(
        "GRANT ALTER ON hr.staff TO ann",
        "CREATE SCHEMA own",
        "GRANT ALL ON SCHEMA own TO ann",
        "CREATE VIEW vault AS SELECT id FROM hr.staff");
    run(
        ann,
        "CREATE INDEX by_name ON hr.staff (name)",
        "ALTER TABLE hr.staff ADD card.room INTEGER",
        "ALTER INDEX by_name ON hr.staff REBUILD",
        "DROP INDEX by_name ON hr.staff");
    refused(
        "ALTER TABLE hr.staff ADD CHECK (salary > 5)",
        "ALTER TABLE hr.staff ALTER COLUMN salary SET NOT NULL",
        "CREATE UNIQUE INDEX i ON hr.staff (site)",
        "CREATE INDEX i ON hr.staff (1 / (salary - 5))",
        "DROP TABLE hr.staff CASCADE");
    failsDiscreetly("2BP01", "DROP TABLE hr.staff");
    admin("DROP VIEW vault");
    refused("ALTER TABLE hr.staff RENAME TO own.staff");
    run(ann, "DROP TABLE hr.staff");
    refused("FLASHBACK TABLE hr.staff TO BEFORE DROP RENAME TO own.staff");
  }

  @Test
  void aMakerMayDoAllWithWhatTheyMade() throws SQLException {
    admin("GRANT CREATE ON SCHEMA hr TO ann", "GRANT SELECT ON FAMILY hr.staff.card TO ann");
    run(
        ann,
        "CREATE SEQUENCE hr.s",
        "CREATE TABLE hr.copy AS SELECT * FROM hr.staff",
        "CREATE TABLE hr.t (k INTEGER DEFAULT NEXT VALUE FOR hr.s PRIMARY KEY, v INTEGER UNIQUE CHECK (v > 0))",
        "INSERT INTO hr.t (v) VALUES (5)",
        "TRUNCATE TABLE hr.t",
        "FLASHBACK TABLE hr.t TO BEFORE DROP",
        "UPDATE hr.t SET k = 7",
        "DROP TABLE IF EXISTS hr.none");
    assertThat(rows(ann, "SELECT * FROM hr.t")).containsExactly("7 | 5");
    assertThat(rows(ann, "SELECT * FROM hr.copy WHERE id = 1")).containsExactly("1 | Ann | Oslo");
    run(ann, "DROP TABLE hr.t", "DROP SEQUENCE hr.s");
  }
}
