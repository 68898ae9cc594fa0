package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the statements about users, roles and grants record, and who may run them. */
class AccountStatementsTest {
  private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.MEM);
  private Connection owner;

  @BeforeEach
  void open() throws SQLException {
    owner = database.connect();
    run(
        owner,
        "CREATE TABLE s.t (k INTEGER PRIMARY KEY, a.x VARCHAR, b.y VARCHAR)",
        "CREATE VIEW s.v AS SELECT * FROM s.t WHERE k > 0",
        "CREATE SEQUENCE s.n",
        "CREATE INDEX i ON s.t (x)",
        "CREATE USER root PASSWORD 'p' ADMIN",
        "CREATE USER ann PASSWORD 'p'",
        "CREATE ROLE clerk");
  }

  @AfterEach
  void close() throws Exception {
    owner.close();
    database.close();
  }

  private Connection as(String user) throws SQLException {
    return database.connect("user=" + user, "password=p");
  }

  /** Each as "ANN SELECT FAMILY S T A". */
  private static List<String> grants(Connection connection, String suffix) throws SQLException {
    return rows(connection, "SHOW GRANTS" + suffix).stream()
        .map(row -> row.replace(" | NULL", "").replace(" | ", " "))
        .toList();
  }

  private List<String> grants() throws SQLException {
    return grants(owner, "");
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
      SELECT ON s.t              | SELECT                     | TABLE S T
      INSERT, UPDATE ON TABLE s.t | UPSERT                    | TABLE S T
      ALL PRIVILEGES ON s.t      | SELECT UPSERT DELETE ALTER | TABLE S T
      SELECT, SELECT ON s.v      | SELECT                     | VIEW S V
      DELETE ON VIEW s.v         | DELETE                     | VIEW S V
      ALL ON FAMILY s.t.a        | SELECT UPSERT DELETE       | FAMILY S T A
      ALL ON SEQUENCE s.n        | ALTER USAGE                | SEQUENCE S N
      CREATE, USAGE ON SCHEMA s  | CREATE USAGE               | SCHEMA S
      SELECT ON DEFAULT SCHEMA   | SELECT                     | SCHEMA
      'rx' ON s.t                | SELECT                     | TABLE S T
      'WC' ON TABLE s.t          | UPSERT DELETE ALTER        | TABLE S T
      'C' ON SCHEMA s            | CREATE ALTER               | SCHEMA S
      """)
  void aGrantIsListedUntilItIsRevoked(String what, String privileges, String on)
      throws SQLException {
    run(owner, "GRANT " + what + " TO ann, 'Ann'", "GRANT " + what + " TO ann");
    assertThat(grants())
        .isEqualTo(Pattern.compile(" ")
            .splitAsStream(privileges)
            .map(each -> "ANN " + each + " " + on)
            .toList());
    run(owner, "REVOKE " + what + " FROM ann", "REVOKE " + what + " FROM ann");
    assertThat(grants()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
      GRANT INSERT ON s.t TO ann                   | 42000 | Write UPSERT
      REVOKE UPDATE ON s.t FROM ann                | 42000 | Write UPSERT
      GRANT TRUNCATE ON s.t TO ann                 | 42000 | TRUNCATE is not a privilege
      GRANT SELECT (x) ON s.t TO ann               | 42000 | ON FAMILY
      GRANT SELECT ON s.t TO ann WITH GRANT OPTION | 42000 | Only admins
      GRANT SELECT ON ALL TABLES IN SCHEMA s TO ann | 42000 | ON SCHEMA
      GRANT CREATE ON s.t TO ann                   | 42000 | not a privilege on TABLE S.T
      GRANT ALTER ON FAMILY s.t.a TO ann           | 42000 | not a privilege on FAMILY S.T.A
      GRANT SELECT ON VIEW s.t TO ann              | 42000 | is a table
      GRANT SELECT ON FAMILY s.v.a TO ann          | 42000 | is a view
      GRANT SELECT ON s.i TO ann                   | 42000 | is an index
      GRANT SELECT ON s.t, s.nothing TO ann        | 42S02 | S.NOTHING
      GRANT SELECT ON FAMILY s.t.c TO ann          | 42S22 | no family C
      GRANT SELECT ON FAMILY t TO ann              | 42601 | the family
      GRANT USAGE ON SEQUENCE s.m TO ann           | 42704 | S.M
      GRANT SELECT ON SCHEMA z TO ann              | 3F000 | CREATE SCHEMA
      GRANT SELECT ON s.t TO ann, bob              | 42704 | no user or role BOB
      GRANT SELECT TO ann                          | 42601 | Expected ON
      GRANT 'R' TO 'ann'                           | 42601 | Expected ON
      GRANT 'RQ' ON s.t TO 'ann'                   | 22023 | R, W, X, C and A
      GRANT root TO ann                            | 42704 | ROOT is a user
      GRANT PUBLIC TO ann                          | 42000 | every user
      GRANT clerk TO clerk                         | 42000 | its own member
      CREATE USER "Ann" PASSWORD 'p'               | 42710 | user ANN
      CREATE USER IF NOT EXISTS clerk PASSWORD 'p' | 42710 | role CLERK
      CREATE ROLE public                           | 42710 | PUBLIC
      CREATE USER bob                              | 42601 | PASSWORD
      CREATE USER bob ADMIN                        | 42601 | PASSWORD
      CREATE USER bob PASSWORD ''                  | 22023 | 1 to 1024
      CREATE USER "a:b" PASSWORD 'p'               | 22023 | colon
      CREATE USER bob PASSWORD 'p' TENANT ''       | 22023 | blank
      ALTER USER root TENANT 'acme'                | 42000 | both an admin
      ALTER USER clerk ADMIN                       | 42704 | CLERK is a role
      DROP USER IF EXISTS clerk                    | 42704 | CLERK is a role
      DROP ROLE public                             | 42000 | every user
      DROP USER bob                                | 42704 | no user BOB
      SHOW GRANTS FOR bob                          | 42704 | no user or role BOB
      """)
  void aMistakeIsNamedAndChangesNothing(String sql, String sqlState, String message)
      throws SQLException {
    assertThat(fails(sqlState, () -> owner.createStatement().execute(sql)).getMessage())
        .contains(message);
    assertThat(grants()).isEmpty();
    assertThat(rows(owner, "SHOW USERS"))
        .containsExactly("ANN | false | NULL | NULL", "ROOT | true | NULL | NULL");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE USER bob PASSWORD 'p'",
        "CREATE USER IF NOT EXISTS root PASSWORD 'p'",
        "ALTER USER ann ADMIN",
        "ALTER USER ann PASSWORD 'q' NO TENANT",
        "ALTER USER root PASSWORD 'q'",
        "ALTER USER nobody PASSWORD 'q'",
        "DROP USER ann",
        "CREATE ROLE boss",
        "DROP ROLE clerk",
        "GRANT clerk TO ann",
        "GRANT SELECT ON s.t TO PUBLIC",
        "REVOKE ALL ON SCHEMA s FROM ann",
        "SHOW GRANTS FOR root",
        "SHOW GRANTS FOR nobody"
      })
  void onlyAnAdminWithoutATenantManagesAccounts(String sql) throws SQLException {
    run(owner, "GRANT ALL ON SCHEMA s TO ann");
    try (Connection ann = as("ann");
        Connection tenant = database.connect("TenantId=acme")) {
      fails("42501", () -> ann.createStatement().execute(sql));
      fails("42501", () -> tenant.createStatement().execute(sql));
    }
  }

  @Test
  void anOpenSessionLosesAdminAtOnce() throws SQLException {
    run(owner, "ALTER USER ann ADMIN");
    try (Connection ann = as("ann");
        PreparedStatement create = ann.prepareStatement("CREATE ROLE IF NOT EXISTS boss")) {
      create.execute();
      run(owner, "ALTER USER ann NO ADMIN");
      fails("42501", create::execute);
    }
  }

  @Test
  void rolesNestAndAUserSeesOnlyTheirOwn() throws SQLException {
    run(
        owner,
        "CREATE ROLE reader",
        "CREATE ROLE other",
        "GRANT ROLE reader TO clerk",
        "GRANT clerk TO ann",
        "GRANT SELECT ON s.t TO reader, other",
        "GRANT USAGE ON SEQUENCE s.n TO PUBLIC");
    fails("42000", () -> run(owner, "GRANT other, clerk TO reader"));
    try (Connection ann = as("ann");
        PreparedStatement users = ann.prepareStatement("SHOW USERS")) {
      assertThat(rows(users.executeQuery())).containsExactly("ANN | false | NULL | CLERK");
      assertThat(rows(ann, "SHOW ROLES")).containsExactly("CLERK | READER", "READER | NULL");
      assertThat(grants(ann, ""))
          .containsExactly("PUBLIC USAGE SEQUENCE S N", "READER SELECT TABLE S T")
          .isEqualTo(grants(owner, " FOR ann"));
      run(owner, "DROP ROLE clerk", "CREATE ROLE clerk");
      assertThat(rows(users.executeQuery())).containsExactly("ANN | false | NULL | NULL");
      assertThat(grants(ann, "")).containsExactly("PUBLIC USAGE SEQUENCE S N");
    }
  }

  @Test
  void revokingPartOfAWiderGrantIsRefused() throws SQLException {
    run(owner, "GRANT SELECT ON s.t TO ann", "GRANT SELECT ON SCHEMA s TO clerk");
    assertThat(fails("42000", () -> run(owner, "REVOKE SELECT ON FAMILY s.t.a FROM ann"))
            .getMessage())
        .contains("by a grant on TABLE S.T");
    assertThat(fails("42000", () -> run(owner, "REVOKE ALL ON s.t FROM clerk")).getMessage())
        .contains("by a grant on SCHEMA S");
    run(owner, "GRANT SELECT, UPSERT ON FAMILY s.t.a TO ann", "REVOKE SELECT ON s.t FROM ann");
    assertThat(grants()).containsExactly("ANN UPSERT FAMILY S T A", "CLERK SELECT SCHEMA S");
    run(owner, "REVOKE ON s.t FROM 'ann'");
    assertThat(grants()).containsExactly("CLERK SELECT SCHEMA S");
  }

  @Test
  void grantsFollowTheirObjectAndEndWithIt() throws SQLException {
    run(
        owner,
        "GRANT SELECT ON s.t, s.v TO ann",
        "GRANT USAGE ON SEQUENCE s.n TO ann",
        "GRANT CREATE ON SCHEMA s TO ann",
        "ALTER TABLE s.t RENAME TO s.u",
        "TRUNCATE TABLE s.u",
        "FLASHBACK TABLE s.u TO BEFORE DROP",
        "CREATE OR REPLACE VIEW s.v AS SELECT * FROM s.u WHERE k > 1",
        "ALTER SEQUENCE s.n RESTART");
    assertThat(grants())
        .containsExactly(
            "ANN CREATE SCHEMA S",
            "ANN USAGE SEQUENCE S N",
            "ANN SELECT TABLE S U",
            "ANN SELECT VIEW S V");
    run(owner, "DROP TABLE s.u CASCADE", "FLASHBACK TABLE s.u TO BEFORE DROP");
    assertThat(grants()).containsExactly("ANN CREATE SCHEMA S", "ANN USAGE SEQUENCE S N");
    run(owner, "DROP SCHEMA s CASCADE", "CREATE SEQUENCE s.n");
    assertThat(grants()).isEmpty();
  }

  @Test
  void theMakerOfAnObjectGetsGrantsOnIt() throws SQLException {
    run(owner, "GRANT CREATE ON DEFAULT SCHEMA TO clerk", "GRANT clerk TO ann");
    try (Connection ann = as("ann")) {
      run(
          ann,
          "CREATE TABLE mine AS SELECT 1 AS k",
          "CREATE SEQUENCE n",
          "CREATE VIEW part AS SELECT * FROM mine WHERE k = 1",
          "CREATE VIEW total AS SELECT COUNT(*) AS c FROM mine");
      fails("22012", () -> run(ann, "CREATE TABLE failed AS SELECT 1 / (k - 1) AS k FROM mine"));
      assertThat(rows(ann, "SELECT * FROM part, total")).containsExactly("1 | 1");
    }
    assertThat(grants())
        .containsExactly(
            "ANN SELECT TABLE MINE",
            "ANN UPSERT TABLE MINE",
            "ANN DELETE TABLE MINE",
            "ANN ALTER TABLE MINE",
            "ANN ALTER SEQUENCE N",
            "ANN USAGE SEQUENCE N",
            "ANN ALTER VIEW PART",
            "ANN ALTER VIEW TOTAL",
            "CLERK CREATE SCHEMA");
  }

  @Test
  void aTenantsOwnObjectsAreGrantedAsThatTenantAndHiddenFromOthers() throws SQLException {
    run(owner, "CREATE USER zed PASSWORD 'p' TENANT 'zeta'");
    try (Connection acme = database.connect("TenantId=acme");
        Connection ann = as("ann");
        Connection zed = as("zed")) {
      run(acme, "CREATE SEQUENCE own", "GRANT USAGE ON SEQUENCE own TO PUBLIC");
      assertThat(grants()).containsExactly("PUBLIC USAGE SEQUENCE OWN acme");
      assertThat(grants(ann, "")).isEqualTo(grants());
      assertThat(grants(zed, "")).isEmpty();
    }
  }

  @Test
  void currentUserIsWhoeverRunsTheSharedPlan() throws SQLException {
    run(
        owner,
        "CREATE TABLE note (k INTEGER PRIMARY KEY, who VARCHAR DEFAULT CURRENT_USER)",
        "CREATE VIEW own AS SELECT * FROM note WHERE who = CURRENT_USER",
        "GRANT ALL ON DEFAULT SCHEMA TO ann");
    int key = 0;
    for (String user : List.of("ANN", "ROOT", "ANN")) {
      try (Connection connection = as(user)) {
        run(connection, "UPSERT INTO note (k) VALUES (" + ++key + ")");
        assertThat(rows(connection, "SELECT MAX(k), MIN(who), MAX(who) FROM own"))
            .containsExactly(key + " | " + user + " | " + user);
        assertThat(
                rows(connection, "SELECT MAX(CASE WHEN who = CURRENT_USER THEN k END) FROM note"))
            .containsExactly("" + key);
      }
    }
  }

  @Test
  void metadataSpellsOutGrantsOnSchemasAndFamilies() throws SQLException {
    run(
        owner,
        "GRANT DELETE ON SCHEMA s TO clerk",
        "GRANT UPSERT ON s.t TO clerk",
        "GRANT SELECT ON FAMILY s.t.a TO clerk",
        "GRANT SELECT ON s.v TO ann",
        "GRANT clerk TO ann");
    try (Connection ann = as("ann")) {
      DatabaseMetaData about = ann.getMetaData();
      assertThat(
              rows(about.getTablePrivileges(null, "S", "%"), "TABLE_NAME", "PRIVILEGE", "GRANTEE"))
          .containsExactly(
              "T | DELETE | CLERK",
              "T | INSERT | CLERK",
              "T | UPDATE | CLERK",
              "V | DELETE | CLERK",
              "V | SELECT | ANN");
    }
    assertThat(rows(
            owner.getMetaData().getColumnPrivileges(null, "S", "T", "%"),
            "PRIVILEGE",
            "COLUMN_NAME",
            "GRANTEE",
            "IS_GRANTABLE"))
        .filteredOn(row -> row.startsWith("SELECT"))
        .containsExactly(
            "SELECT | K | CLERK | NO",
            "SELECT | K | ROOT | YES",
            "SELECT | X | CLERK | NO",
            "SELECT | X | ROOT | YES",
            "SELECT | Y | ROOT | YES");
  }
}
