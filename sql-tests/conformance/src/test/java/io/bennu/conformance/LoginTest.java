package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bennu.conformance.TestDatabase.Kind;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Who gets in, and for how long. */
@Tag("hbase")
class LoginTest {
  private static final String EVERY_KIND = "io.bennu.conformance.TestDatabase#ofEveryKind";
  private static final String ROOT = "CREATE USER root PASSWORD 'root-secret' ADMIN";

  static Stream<TestDatabase> served() {
    return Stream.of(Kind.SERVER, Kind.AVATICA).map(TestDatabase::create);
  }

  private static Connection as(TestDatabase database, String user, String password)
      throws SQLException {
    return DriverManager.getConnection(database.url(), user, password);
  }

  @ParameterizedTest
  @MethodSource(EVERY_KIND)
  void aUserLogsInAfterARestartWithAnyPasswordText(TestDatabase database) throws Exception {
    String password = " it's; \\ \"gr\u00fc\u00df\" :=\ud83d\udd11 ";
    try (Connection first = as(database, "anyone", "anything");
        PreparedStatement create = first.prepareStatement("CREATE USER ann PASSWORD ?")) {
      assertThat(rows(first, "SELECT CURRENT_USER")).containsExactly("NULL");
      run(first, ROOT);
      bind(create, password).execute();
      run(
          first,
          "CREATE ROLE clerk",
          "GRANT clerk TO ann",
          "GRANT SELECT ON DEFAULT SCHEMA TO clerk");
    }
    database.restart();
    try (Connection ann = as(database, "Ann", password)) {
      assertThat(rows(ann, "SELECT CURRENT_USER, SESSION_USER, CURRENT_USER(), {fn USER()}"))
          .containsExactly("ANN | ANN | ANN | ANN");
      assertThat(rows(ann, "SHOW GRANTS"))
          .containsExactly("CLERK | SELECT | SCHEMA | NULL | NULL | NULL | NULL");
      assertThat(ann.getMetaData().getUserName()).isEqualTo("ANN");
      assertThat(ann.getMetaData().allTablesAreSelectable()).isFalse();
    }
  }

  @Test
  void aWrongPasswordAnUnknownNameAndARoleFailAlike() throws Exception {
    try (TestDatabase database = TestDatabase.create(Kind.FILE)) {
      try (Connection owner = database.connect()) {
        run(owner, ROOT, "CREATE ROLE clerk");
      }
      List<SQLException> failures = Stream.of("root", "nobody", "clerk")
          .parallel()
          .map(user -> fails("28000", () -> as(database, user, "guess")))
          .toList();
      assertThat(failures)
          .hasOnlyElementsOfType(SQLInvalidAuthorizationSpecException.class)
          .map(SQLException::getMessage)
          .containsOnly("The user or the password is wrong.");
      database.restart(); // Fails if a refused log-in has kept the folder open.
    }
  }

  @ParameterizedTest
  @MethodSource("served")
  void theFirstUserEndsOtherAnonymousSessions(TestDatabase database) throws SQLException {
    try (Connection maker = database.connect();
        Connection other = database.connect();
        PreparedStatement who = maker.prepareStatement("SELECT CURRENT_USER")) {
      run(other, "CREATE TABLE t (k INTEGER PRIMARY KEY)");
      assertThat(rows(other, "SELECT * FROM t")).isEmpty();
      assertThat(rows(who.executeQuery())).containsExactly("NULL");
      fails("42000", () -> run(maker, "CREATE USER ann PASSWORD 'a'"));
      run(maker, ROOT);

      assertThat(rows(who.executeQuery())).containsExactly("ROOT");
      fails("28000", () -> rows(other, "SELECT * FROM t"));
      assertThat(other.isValid(5)).isFalse();
      fails("28000", database::connect);
      fails("2BP01", () -> run(maker, "DROP USER root"));
      fails("2BP01", () -> run(maker, "ALTER USER root NO ADMIN"));
    }
  }

  @ParameterizedTest
  @MethodSource(EVERY_KIND)
  void droppingAUserEndsTheirSessionsEvenIfTheNameComesBack(TestDatabase database)
      throws SQLException {
    try (Connection root = database.connect()) {
      run(
          root,
          ROOT,
          "CREATE USER ann PASSWORD 'a' ADMIN",
          "CREATE TABLE t (k INTEGER PRIMARY KEY)");
      try (Connection ann = as(database, "ann", "a")) {
        ann.setAutoCommit(false);
        run(ann, "UPSERT INTO t VALUES (1)");
        run(root, "DROP USER ann", "CREATE USER ann PASSWORD 'a' ADMIN");
        fails("28000", ann::commit);
        assertThat(ann.isValid(5)).isFalse();
      }
      assertThat(rows(root, "SELECT * FROM t")).isEmpty();
    }
  }

  @Test
  void aChangedPasswordReplacesTheOldOneAndLeavesSessionsOpen() throws Exception {
    try (TestDatabase database = TestDatabase.create(Kind.MEM);
        Connection owner = database.connect()) {
      run(owner, ROOT, "CREATE USER ann PASSWORD 'old'");
      try (Connection ann = as(database, "ann", "old")) {
        run(ann, "ALTER USER ann PASSWORD 'new'");
        assertThat(ann.isValid(5)).isTrue();
      }
      fails("28000", () -> as(database, "ann", "old"));
      as(database, "ann", "new").close();
    }
  }

  @Test
  void theOwnerResetsAPasswordAndCanRemoveTheLastUser() throws Exception {
    try (TestDatabase database = TestDatabase.create(Kind.MEM);
        Connection owner = database.connect()) {
      run(owner, ROOT, "CREATE USER ann PASSWORD 'a'", "ALTER USER root PASSWORD 'reset'");
      as(database, "root", "reset").close();
      fails("2BP01", () -> run(owner, "DROP USER root"));
      run(owner, "DROP USER ann", "DROP USER root");
      try (Connection anyone = as(database, "root", "wrong")) {
        assertThat(rows(anyone, "SHOW USERS")).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @MethodSource(EVERY_KIND)
  void aBoundUserIsOnlyEverTheirTenant(TestDatabase database) throws SQLException {
    try (Connection root = database.connect()) {
      run(
          root,
          ROOT,
          "CREATE TABLE t (org VARCHAR NOT NULL, k INTEGER NOT NULL, PRIMARY KEY (org, k)) MULTI_TENANT = TRUE",
          "UPSERT INTO t VALUES ('acme', 1), ('zeta', 2)",
          "GRANT SELECT ON t TO PUBLIC",
          "CREATE USER ann PASSWORD 'a' TENANT 'acme'",
          "CREATE USER bob PASSWORD 'b'");
      fails("28000", () -> database.connect("user=ann", "password=a", "TenantId=zeta"));
      try (Connection ann = as(database, "ann", "a");
          Connection bob = as(database, "bob", "b")) {
        assertThat(rows(bob, "SELECT * FROM t")).containsExactly("acme | 1", "zeta | 2");
        assertThat(rows(ann, "SELECT * FROM t")).containsExactly("1");
        run(root, "ALTER USER bob TENANT 'acme'", "ALTER USER ann TENANT 'zeta'");
        fails("28000", () -> rows(ann, "SELECT * FROM t"));
        fails("28000", () -> rows(bob, "SELECT * FROM t"));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("served")
  void noErrorQuotesAPassword(TestDatabase database) throws SQLException {
    try (Connection root = database.connect()) {
      run(root, ROOT);
      for (String sql : List.of(
          "CREATE USER ann PASSWORD hunter2",
          "CREATE USER ann PASSWORD \"hunter2\"",
          "CREATE USER ann 'hunter2'",
          "CREATE USER PASSWORD 'hunter2'",
          "CREATE USER ann PASSWORD 'a'hunter2'",
          "CREATE USER ann PASSWORD 'a' 'hunter2'",
          "CREATE USER ann PASSWORD 'hunter2' ADMIN TENANT 't'",
          "CREATE USER root PASSWORD 'hunter2'",
          "CREATE ROLE ann PASSWORD 'hunter2'",
          "ALTER USER nobody PASSWORD 'hunter2'",
          "ALTER USER root PASSWORD 'hunter2" + "x".repeat(2_000) + "'",
          "EXPLAIN CREATE USER ann PASSWORD 'hunter2'",
          "SET PASSWORD 'hunter2'")) {
        StringWriter trace = new StringWriter();
        catchThrowableOfType(SQLException.class, () -> run(root, sql))
            .printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).as(sql).doesNotContainIgnoringCase("hunter2");
      }
      try (PreparedStatement prepared =
          root.prepareStatement("ALTER USER root PASSWORD 'hunter2'")) {
        assertThat(prepared.toString()).doesNotContain("hunter2");
      }
    }
  }

  @Test
  void noFileHoldsAPassword(@TempDir Path folder) throws Exception {
    try (Connection owner = DriverManager.getConnection("jdbc:bennu:file:" + folder)) {
      run(owner, "CREATE USER findable PASSWORD 'hunter2' ADMIN");
      StringBuilder all = new StringBuilder();
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
        }
      }
      assertThat(all.indexOf("FINDABLE")).isNotNegative();
      assertThat(all.indexOf("hunter2")).isNegative();
    }
  }
}
