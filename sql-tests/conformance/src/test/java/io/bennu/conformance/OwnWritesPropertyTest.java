package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A random history of writes, commits and rollbacks reads the same as it does in H2. */
class OwnWritesPropertyTest extends OnEveryUrl {
  private static final int STEPS = Integer.getInteger("steps", 700);
  private static final String COLUMNS =
      "g VARCHAR NOT NULL, k INTEGER NOT NULL, x INTEGER, y INTEGER DEFAULT 7, s VARCHAR";

  private final long seed = Long.getLong("seed", 2718);
  private final Random random = new Random(seed);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"(g, k)) | false", "(g DESC, k)) SALT_BUCKETS=3 | false", "(g, k DESC)) | true"})
  void readsAsH2Does(String key, boolean spills) throws SQLException {
    System.out.println("OwnWritesPropertyTest seed " + seed);
    run("CREATE TABLE t (" + COLUMNS + ", CONSTRAINT pk PRIMARY KEY " + key);
    run("CREATE INDEX by_y ON t (y DESC, s) INCLUDE (x)");
    run("CREATE INDEX by_sum ON t (x + y) WHERE x > 3");
    run("CREATE UNIQUE INDEX by_all ON t (s, k, g)");
    Connection bennu = spills ? connectWithLittleMemory() : connect();
    bennu.setAutoCommit(false);
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
      Sql.run(h2, "CREATE TABLE t (" + COLUMNS + ", PRIMARY KEY (g, k))");
      for (Connection each : List.of(connection, h2)) {
        Sql.run(
            each,
            "CREATE INDEX by_x ON t (x)",
            "CREATE VIEW v AS SELECT * FROM t WHERE x = 1",
            "CREATE VIEW totals AS SELECT g, SUM(x) AS x FROM t GROUP BY g");
      }
      h2.setAutoCommit(false);
      for (int step = 0; step < (spills ? STEPS / 3 : STEPS); step++) {
        int choice = random.nextInt(50);
        if (choice < 2) {
          bennu.commit();
          h2.commit();
        } else if (choice < 3) {
          bennu.rollback();
          h2.rollback();
        } else {
          String sql = choice < 30 ? write() : read();
          String merge = sql.replaceFirst("^UPSERT (INTO t \\(.*?\\))", "MERGE $1 KEY (g, k)");
          assertThat(outcome(bennu, sql))
              .as("seed %d, step %d: %s", seed, step, sql)
              .isEqualTo(outcome(h2, merge));
        }
      }
    } finally {
      run("DROP TABLE t CASCADE");
    }
  }

  private static Object outcome(Connection on, String sql) {
    try {
      return sql.startsWith("SELECT") ? Sql.rows(on, sql) : Sql.run(on, sql);
    } catch (SQLException e) {
      assertThat(e.getSQLState()).as("%s: %s", sql, e).isEqualTo("23505");
      return "duplicate";
    }
  }

  private String group() {
    return "'" + List.of("a", "ab", "b").get(random.nextInt(3)) + "'";
  }

  private int number() {
    return random.nextInt(20);
  }

  private String key() {
    return group() + ", " + number();
  }

  private String write() {
    return switch (random.nextInt(11)) {
      case 0 -> "UPSERT INTO t (g, k) VALUES (" + key() + ")";
      case 1, 2 -> "UPSERT INTO t (g, k, x) VALUES (" + key() + ", " + number() + ")";
      case 3 -> "UPSERT INTO t (g, k, y, s) VALUES (" + key() + ", NULL, " + group() + ")";
      case 4, 5 -> "INSERT INTO t (g, k, x) VALUES (" + key() + ", 1), (" + key() + ", 2)";
      case 6 -> "UPDATE t SET x = x + 1, y = k WHERE " + condition();
      case 7 -> "UPSERT INTO t (g, k, s) SELECT g, 19 - k, g FROM t WHERE " + condition();
      case 8 -> "UPDATE t SET k = MOD(k + " + number() + ", 20), x = k WHERE " + condition();
      case 9 ->
        "MERGE INTO t USING (VALUES ('a', %d), ('b', %d)) n (g, k) ON t.g = n.g AND t.k = n.k"
                .formatted(number(), number())
            + " WHEN MATCHED AND t.x > 9 THEN DELETE WHEN MATCHED THEN UPDATE SET x = t.x + n.k"
            + " WHEN NOT MATCHED THEN INSERT (g, k, x) VALUES (n.g, n.k, 1)";
      default -> "DELETE FROM t WHERE k < " + number() + " AND " + condition();
    };
  }

  private String condition() {
    return switch (random.nextInt(13)) {
      case 0 -> "g = " + group() + " AND k = " + number();
      case 1 -> "g = " + group() + " AND k BETWEEN " + number() + " AND 15";
      case 2 -> "k IN (" + number() + ", " + number() + ")";
      case 3 -> "g IN (" + group() + ", " + group() + ") AND k IN (3, " + number() + ")";
      case 4 -> "g >= " + group();
      case 5 -> "x = " + number();
      case 6 -> "y = 7 AND s IS NULL";
      case 7 -> "x + y = " + number() + " AND x > 3";
      case 8 -> "s = " + group() + " AND k < " + number();
      case 9 -> "(x = " + number() + " OR y = " + number() + ")";
      case 10 -> "x <> " + number() + " AND s IS NOT NULL";
      case 11 -> "(x < y OR s LIKE 'a%')";
      default -> "x > " + number();
    };
  }

  private String read() {
    String order =
        List.of("g, k", "g DESC, k DESC", "g DESC, k", "g, k DESC").get(random.nextInt(4));
    return switch (random.nextInt(13)) {
      case 8 -> "SELECT * FROM t WHERE x > " + number() + " ORDER BY x, " + order + " LIMIT 5";
      case 9 ->
        "SELECT /*+ INDEX(t by_x) */ x FROM t WHERE x < " + number() + " ORDER BY x DESC LIMIT 20";
      case 10 ->
        "SELECT a.k, COUNT(o.g), SUM(o.y) FROM t a LEFT JOIN t o ON o.x = a.k WHERE a.g = %s AND a.k IN (1, %d) GROUP BY a.k ORDER BY 1"
            .formatted(group(), number());
      case 11 ->
        "SELECT g, k FROM t a WHERE x = %d AND NOT EXISTS (SELECT 1 FROM t o WHERE o.y = a.k) ORDER BY g, k"
            .formatted(number());
      case 12 -> "SELECT MAX(y) FROM t";
      case 4 -> "SELECT /*+ INDEX(t by_x) */ * FROM t WHERE x = " + number() + " ORDER BY " + order;
      case 5 -> "SELECT * FROM v WHERE " + condition() + " ORDER BY " + order;
      case 6 -> "SELECT * FROM totals ORDER BY g";
      case 7 -> "SELECT COUNT(*), SUM(o.y) FROM v JOIN t o ON o.g = v.g AND o.k = v.y";
      case 0 -> "SELECT * FROM t ORDER BY " + order;
      case 1 -> "SELECT s, y FROM t WHERE " + condition() + " ORDER BY " + order + " LIMIT 3";
      case 2 -> "SELECT COUNT(*), SUM(y) FROM t WHERE " + condition();
      default -> "SELECT * FROM t WHERE " + condition() + " ORDER BY " + order;
    };
  }
}
