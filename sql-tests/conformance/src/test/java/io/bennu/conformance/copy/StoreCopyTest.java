package io.bennu.conformance.copy;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.CopyReply;
import io.bennu.api.admin.CopyRequest;
import io.bennu.api.copy.Choice;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import io.bennu.conformance.TestDatabase.Kind;
import io.bennu.jdbc.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code bennu copy} between two of Bennu's databases. */
class StoreCopyTest {
  private static final Choice EVERYTHING = new Choice(List.of(), List.of());

  @TempDir
  Path folder;

  @ParameterizedTest
  @CsvSource({"AVATICA, CLUSTER", "CLUSTER, AVATICA"})
  void everyKindOfObjectAnswersAlike(Kind from, Kind to) throws Exception {
    try (TestDatabase source = TestDatabase.create(from);
        TestDatabase target = TestDatabase.create(to)) {
      List<Long> times = fill(source);
      try (Connection connection = target.connect()) {
        run(connection, "CREATE TABLE own (k INTEGER PRIMARY KEY)", "DROP TABLE own");
      }
      assertThat(Copy.run(source.url(), target.url()).output())
          .containsPattern("SHOP.ITEM: 2 rows, checksum \\w{16}; 8 versions, checksum \\w{16}")
          .endsWith(
              "Copied and verified 6 tables, 1 schema, 3 sequences, 4 views, 1 CDC object, 6 indexes.\n");
      target.restart();
      List<String> questions = new ArrayList<>();
      for (long time : times) {
        for (String table : List.of("shop.item", "keyless", "first_name", "second_name", "gone")) {
          questions.add(
              "!SELECT * FROM " + table + " FOR SYSTEM_TIME AS OF " + time + " ORDER BY 1");
        }
      }
      questions.addAll(Scripts.statements("every-object-questions.sql"));
      assertThat(Scripts.run(Scripts.doorOf(target), questions))
          .containsExactlyElementsOf(Scripts.run(Scripts.doorOf(source), questions))
          .anyMatch(answer -> answer.contains("FROM gone FOR") && answer.endsWith("[1 | was here]"))
          .anyMatch(answer -> answer.contains("3 | bun | 1.00 | NULL | 110 | 9 | none"));
    }
  }

  /** Returns some times along the way. */
  private static List<Long> fill(TestDatabase source) throws Exception {
    List<Long> times = new ArrayList<>();
    List<String> script = Scripts.statements("every-object.sql");
    int from = 0;
    for (int at = 0; at <= script.size(); at++) {
      if (at == script.size()
          || script.get(at).matches("(DELETE|TRUNCATE|DROP TABLE|ALTER TABLE).*")) {
        Scripts.run(Scripts.doorOf(source), script.subList(from, at));
        times.add(Sql.markTime());
        from = at;
      }
    }
    try (Connection connection = source.connect()) {
      CellTable letters = connection
          .unwrap(CellStore.class)
          .createTable("letters", Family.named("A").versions(3));
      letters.mutate(
          Mutation.of("a").put("A", "Q", 15, "y").put("A", "Q", 4, "m").put("A", "Q", 9, "x"));
      letters.mutate(
          Mutation.of("a").deleteVersion("A", "Q", 9).put("A", "R", Long.MAX_VALUE, "z"));
      run(connection, "CREATE VIEW letters (k VARCHAR PRIMARY KEY, a.q VARCHAR)");
    }
    return times;
  }

  /** Runs a test on two databases in memory, the first made by these statements. */
  private interface Trial {
    void run(String from, Connection source, String to, Connection target) throws Exception;
  }

  private static void with(String statements, Trial trial) throws Exception {
    with(Kind.MEM, statements, trial);
  }

  private static void with(Kind kind, String statements, Trial trial) throws Exception {
    try (TestDatabase from = TestDatabase.create(Kind.MEM);
        TestDatabase to = TestDatabase.create(kind);
        Connection source = from.connect();
        Connection target = to.connect()) {
      run(source, statements.split(";\\s*"));
      trial.run(from.url(), source, to.url(), target);
    }
  }

  private static List<String> tables(Connection connection) throws SQLException {
    return rows(connection.createStatement().executeQuery("SHOW TABLES"), "TABLE_NAME");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE b (k INTEGER)",
        "CREATE TABLE v (k INTEGER)",
        "CREATE VIEW a AS SELECT 1 AS n",
        "CREATE SEQUENCE s",
        "CREATE TABLE former (k INTEGER)"
      })
  void aNameThatTheTargetHasIsRefused(String taken) throws Exception {
    with("""
        CREATE TABLE a (k INTEGER); CREATE TABLE former (k INTEGER); ALTER TABLE former RENAME TO b;
        CREATE VIEW v AS SELECT * FROM b; CREATE SEQUENCE s""", (from, source, to, target) -> {
      run(target, taken);
      List<String> before = tables(target);
      assertThat(Copy.run(from, to).error())
          .contains("already has", taken.split(" ", -1)[2].toUpperCase(Locale.ROOT), "42S01");
      assertThat(tables(target)).isEqualTo(before);
    });
  }

  @Test
  void aChoiceBringsWhatItNeedsAndNamesWhatItCannot() throws Exception {
    with("""
        CREATE SEQUENCE ids; CREATE SEQUENCE id; CREATE TABLE x.other (k INTEGER);
        CREATE TABLE "a b"."t" (k BIGINT PRIMARY KEY DEFAULT NEXT VALUE FOR ids, v INTEGER);
        CREATE INDEX i ON "a b"."t" (v); CREATE VIEW x.w AS SELECT * FROM "a b"."t";
        CREATE VIEW y.both AS SELECT v FROM x.other, "a b"."t"; CREATE TABLE y.z (k INTEGER);
        CREATE FUNCTION y.f(INTEGER) RETURNS INTEGER AS 'java.lang.Math.abs'""", (from, source, to, target) -> {
      assertThat(Copy.run(from, to, "--table", "t").error()).contains("nothing named T");
      assertThat(Copy.run(from, to, "--schema", "none").error()).contains("schema NONE");
      assertThat(Copy.run(from, to, "--table", "a b").error()).contains("is not a name");
      assertThat(Copy.run(from, to, "--table", "\"a b\".\"t\"").output())
          .endsWith("1 table, 1 sequence, 1 view, 1 index.\n");
      assertThat(Copy.run(from, to, "--schema", "y").error())
          .contains("Not copied: view Y.BOTH", "lacks 1 thing");
      assertThat(tables(target)).containsExactlyInAnyOrder("t", "I", "W", "Z");
      run(target, "INSERT INTO x.w (v) VALUES (y.f(-4))");
      assertThat(rows(target, "SELECT * FROM x.w")).containsExactly("1 | 4");
    });
  }

  @ParameterizedTest
  @CsvSource({"FILE", "CLUSTER"})
  void theFeedStartsAtTheCopy(Kind kind) throws Exception {
    with(kind, """
        CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER); CREATE CDC events ON t;
        UPSERT INTO t VALUES (1, 1)""", (from, source, to, target) -> {
      Copy.run(from, to).output();
      fails("72000", () -> rows(target, "SELECT * FROM TABLE(CHANGES('t'))"));
      String position = rows(target, "SELECT CHANGE_POSITION('t')").get(0);
      run(target, "UPSERT INTO t VALUES (1, 2)");
      assertThat(rows(target, "SELECT old_v, new_v FROM TABLE(CHANGES('t', " + position + "))"))
          .containsExactly("1 | 2");
      assertThat(rows(target, "SELECT k FROM events")).containsExactly("1");
    });
  }

  @ParameterizedTest
  @CsvSource({"FILE", "CLUSTER"})
  void aLostPastIsRefusedAndTheRestAnswered(Kind kind) throws Exception {
    with(
        kind,
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) HISTORY='0 seconds'; UPSERT INTO t VALUES (1, 1)",
        (from, source, to, target) -> {
          long lost = Sql.markTime();
          run(source, "UPDATE t SET v = 2", "COMPACT TABLE t", "ALTER TABLE t SET HISTORY='1 day'");
          long kept = Sql.markTime();
          run(source, "DELETE FROM t");
          Copy.run(from, to).output();
          fails("72000", () -> rows(target, "SELECT v FROM t FOR SYSTEM_TIME AS OF " + lost));
          assertThat(rows(target, "SELECT v FROM t FOR SYSTEM_TIME AS OF " + kept))
              .containsExactly("2");
        });
  }

  @Test
  void usersKeepTheirPasswordsAndGrants() throws Exception {
    try (TestDatabase from = TestDatabase.create(Kind.SERVER);
        TestDatabase to = TestDatabase.create(Kind.SERVER);
        TestDatabase open = TestDatabase.create(Kind.SERVER)) {
      try (Connection source = from.connect();
          Connection target = to.connect()) {
        run(source, """
            CREATE TABLE t (k INTEGER PRIMARY KEY, a.x INTEGER, b.y INTEGER); CREATE SEQUENCE s;
            UPSERT INTO t VALUES (1, 2, 3); CREATE USER root PASSWORD 'old' ADMIN;
            CREATE USER ann PASSWORD 'hers'; CREATE ROLE r; GRANT r TO ann;
            GRANT SELECT ON FAMILY t.a TO r; GRANT USAGE ON SEQUENCE s TO PUBLIC""".split(";\\s*"));
        run(target, "CREATE USER root PASSWORD 'new' ADMIN", "CREATE USER ann PASSWORD 'new'");
      }
      assertThat(Copy.run(from.url(), open.url()).error()).contains("Add --from-user");
      assertThat(Copy.run(
                  from.url(), open.url(), "--from-user=ann", "--from-password-file=" + file("hers"))
              .error())
          .contains("Only an admin");
      List<String> asRoot =
          List.of(from.url(), "--from-user=root", "--from-password-file=" + file("old"));
      String password = "--password-file=" + file("new");
      assertThat(copy(asRoot, to.url(), "--user=ann", password).error()).contains("Only an admin");
      assertThat(copy(asRoot, to.url(), "--user=root", password).error())
          .contains("the user ANN", "--no-users");
      try (Connection root = to.connect("user=root", "password=new")) {
        run(root, "DROP USER ann");
      }
      copy(asRoot, to.url(), "--user=root", password).output();
      to.connect("user=root", "password=new").close();
      assertThat(copy(asRoot, open.url()).output()).endsWith("2 users, 1 role.\n");
      for (TestDatabase copy : List.of(to, open)) {
        try (Connection ann = copy.connect("user=ann", "password=hers")) {
          assertThat(rows(ann, "SELECT x, NEXT VALUE FOR s FROM t")).containsExactly("2 | 1");
          assertThatThrownBy(() -> rows(ann, "SELECT y FROM t")).isInstanceOf(SQLException.class);
        }
      }
    }
  }

  private static Copy copy(List<String> first, String... rest) {
    return Copy.run(Stream.concat(first.stream(), Stream.of(rest)).toArray(String[]::new));
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve(text), text);
  }

  @ParameterizedTest
  @CsvSource({"FILE", "CLUSTER"})
  void nothingShowsBeforeTheEndAndWhatCameLaterIsLeftOut(Kind kind) throws Exception {
    with(kind, """
        CREATE TABLE a (k INTEGER PRIMARY KEY, v INTEGER) HISTORY='0 seconds';
        CREATE TABLE b (k INTEGER PRIMARY KEY); UPSERT INTO a VALUES (1, 1), (2, 2);
        UPSERT INTO b VALUES (1)""", (from, source, to, target) -> {
      var contents =
          (CopyReply.Contents) Stores.copy(source, new CopyRequest.Export(EVERYTHING, true));
      run(
          source,
          "UPDATE a SET v = 9",
          "ALTER TABLE a DROP COLUMN v",
          "COMPACT TABLE a",
          "DROP TABLE b");
      Stores.copy(target, new CopyRequest.Import(contents.catalog()));
      for (int part = 0; part < 2; part++) {
        assertThat(tables(target)).isEmpty();
        relay(source, target, part, piece -> {});
      }
      assertThat(tables(target)).isEmpty();
      Stores.copy(target, new CopyRequest.Publish());
      assertThat(rows(target, "SELECT * FROM a, b ORDER BY 1"))
          .containsExactly("1 | 1 | 1", "2 | 2 | 1");
    });
  }

  /** Returns whether the two ends agree. */
  private static boolean relay(
      Connection source, Connection target, int part, Consumer<byte[]> harm) {
    AdminReply reply = Stores.copy(source, new CopyRequest.Read(part));
    while (reply instanceof CopyReply.Piece piece) {
      harm.accept(piece.bytes());
      Stores.copy(target, new CopyRequest.Write(part, piece.bytes()));
      reply = Stores.copy(source, new CopyRequest.Read(part));
    }
    long horizon = ((CopyReply.Whole) reply).horizon();
    return reply.equals(Stores.copy(target, new CopyRequest.Finish(part, horizon)));
  }

  @ParameterizedTest
  @CsvSource({"FILE", "CLUSTER"})
  void aChangedValueIsAMismatchAndTheCopyCanBeMadeAgain(Kind kind) throws Exception {
    with(
        kind,
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR); UPSERT INTO t VALUES (1, 'abc')",
        (from, source, to, target) -> {
          var contents =
              (CopyReply.Contents) Stores.copy(source, new CopyRequest.Export(EVERYTHING, true));
          Stores.copy(target, new CopyRequest.Import(contents.catalog()));
          assertThat(relay(source, target, 0, piece -> piece[piece.length - 1]++))
              .isFalse();
          assertThatThrownBy(() -> Stores.copy(target, new CopyRequest.Write(0, new byte[0])))
              .hasMessageContaining("not the copy's next step");
          assertThatThrownBy(() -> Stores.copy(target, new CopyRequest.Publish()))
              .hasMessageContaining("not the copy's next step");
          assertThat(tables(target)).isEmpty();
          Copy.run(from, to).output();
          run(target, "DROP TABLE t");
          Copy.run(from, to).output();
          assertThat(rows(target, "SELECT * FROM t")).containsExactly("1 | abc");
        });
  }

  @Test
  void aMistypedSourceIsNotAnEmptyDatabase() {
    String target = "jdbc:bennu:file:" + folder.resolve("target");
    assertThat(Copy.run("jdbc:bennu:file:" + folder.resolve("none"), target).error())
        .contains("There is no database");
    assertThat(Copy.run("jdbc:phoenix:unused", target, "--classpath", folder + "/*")
            .error())
        .contains("PhoenixDriver", "--classpath");
    assertThat(folder).isEmptyDirectory();
  }
}
