package io.bennu.conformance.copy;

import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import io.bennu.conformance.TestDatabase.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A random past reads the same in a copy, and goes on doing so under the same further writes. */
class CopiedHistoryTest {
  private static final List<String> OPTIONS = List.of(
      "HISTORY='0 seconds'",
      "HISTORY='1 hour'",
      "HISTORY='1 hour'",
      "VERSIONS=1",
      "VERSIONS=3",
      "b.VERSIONS=2",
      "b.HISTORY='0 seconds'",
      "KEEP_DELETED_CELLS=true",
      "KEEP_DELETED_CELLS=false",
      "TTL='20 milliseconds'",
      "b.TTL='10 milliseconds'",
      "TTL=FOREVER");
  private static final String TOO_OLD = " -> 72000";

  @ParameterizedTest
  @CsvSource({"MEM, FILE, 2", "MEM, CLUSTER, 3"})
  void aFewPasts(Kind from, Kind to, long seed) throws Exception {
    compare(from, to, seed);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"MEM, MEM", "MEM, CLUSTER", "CLUSTER, MEM", "CLUSTER, CLUSTER"})
  void manyPasts(Kind from, Kind to) throws Exception {
    for (long seed = 10; seed < 18; seed++) {
      compare(from, to, seed);
    }
  }

  private static void compare(Kind from, Kind to, long seed) throws Exception {
    try (TestDatabase source = TestDatabase.create(from);
        TestDatabase target = TestDatabase.create(to);
        Connection original = source.connect();
        Connection copy = target.connect()) {
      Random random = new Random(seed);
      List<Long> times = live(source, original, random);
      List<String> questions = new ArrayList<>(
          List.of(
              "SELECT *, WRITETIME(x), WRITETIME(y) FROM t (b.d INTEGER) ORDER BY k",
              "SELECT * FROM i",
              "SELECT * FROM TABLE(CELLS('t'))",
              "SELECT k, _VALID_FROM, _VALID_TO, x, y FROM t FOR SYSTEM_TIME ALL ORDER BY 1, 2, 3, 4, 5"));
      for (long time : times) {
        questions.add(
            "!SELECT * FROM t (b.d INTEGER) FOR SYSTEM_TIME AS OF " + time + " ORDER BY k");
      }
      List<String> before = Scripts.run(Scripts.doorOf(source), questions);
      Copy.run(source.url(), target.url()).output();
      for (int round = 0; round < 2; round++) {
        List<String> answers = Scripts.run(Scripts.doorOf(target), questions);
        for (int index = 0; index < answers.size(); index++) {
          // A compaction may take a past that no retention keeps, but none is answered otherwise.
          if (!answers.get(index).endsWith(TOO_OLD) || (round == 0 && keepsAll(original))) {
            assertThat(answers.get(index)).as("seed " + seed).isEqualTo(before.get(index));
          }
        }
        run(copy, "COMPACT TABLE t");
      }
      for (int step = 0; step < 10; step++) {
        String write = write(random);
        assertThat(run(copy, write)).as("seed " + seed).isEqualTo(run(original, write));
      }
      for (String table : List.of("t (b.d INTEGER)", "i")) {
        String query = "SELECT * FROM " + table + " ORDER BY 1, 2";
        assertThat(rows(copy, query)).as("seed " + seed).isEqualTo(rows(original, query));
      }
    }
  }

  /** Whether no sweep can drop anything between two readings. */
  private static boolean keepsAll(Connection connection) throws SQLException {
    return !rows(connection, "SHOW CREATE TABLE t").get(0).contains("HISTORY");
  }

  /** Returns times along the way. It ends without a TTL, so that the answers stand still. */
  private static List<Long> live(TestDatabase source, Connection connection, Random random)
      throws Exception {
    run(
        connection,
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a.x INTEGER, b.y VARCHAR) SALT_BUCKETS="
            + random.nextInt(3),
        "CREATE INDEX i ON t (x)");
    List<Long> times = new ArrayList<>(List.of(Sql.markTime()));
    for (int step = 0; step < 80; step++) {
      int choice = random.nextInt(40);
      if (choice < 4) {
        run(connection, "ALTER TABLE t SET " + OPTIONS.get(random.nextInt(OPTIONS.size())));
      } else if (choice < 6) {
        run(connection, "COMPACT TABLE t");
      } else if (choice == 6 && random.nextInt(3) == 0) {
        run(connection, "TRUNCATE TABLE t");
      } else if (choice < 12) {
        times.add(Sql.markTime());
      } else if (choice < 16) {
        long past = times.get(random.nextInt(times.size()));
        Scripts.run(tenant -> source.connect("CurrentSCN=" + past), List.of("!" + write(random)));
      } else {
        run(connection, write(random));
      }
    }
    run(connection, "ALTER TABLE t SET TTL=FOREVER, b.TTL=FOREVER");
    times.add(Sql.markTime());
    return times;
  }

  private static String write(Random random) {
    int key = random.nextInt(5);
    String value = random.nextInt(6) == 0 ? "NULL" : "" + random.nextInt(100);
    return switch (random.nextInt(6)) {
      case 0 -> "DELETE FROM t WHERE k = " + key;
      case 1 -> "UPSERT INTO t (k, y) VALUES (" + key + ", CAST(" + value + " AS VARCHAR))";
      case 2 -> "UPSERT INTO t (k, b.d INTEGER) VALUES (" + key + ", " + value + ")";
      case 3 -> "UPSERT INTO t VALUES (" + key + ", " + value + ", 'y'), (" + key + ", 0, 'z')";
      default -> "UPSERT INTO t (k, x) VALUES (" + key + ", " + value + ")";
    };
  }
}
