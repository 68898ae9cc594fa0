package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * One process runs random DDL, and another its prepared statements. All must end as on one machine.
 */
@Timeout(600)
class StaleCatalogModelTest {
  private static final int STEPS = 400;

  /** In these, {@code #} and {@code @} stand for 1 and 2, in either order. */
  private static final List<String> DEFINITIONS = List.of(
      "CREATE TABLE t# (k INTEGER PRIMARY KEY, a INTEGER, f.b INTEGER DEFAULT #)",
      "CREATE TABLE t# (k INTEGER PRIMARY KEY, b INTEGER, a INTEGER) SALT_BUCKETS=2",
      "CREATE TABLE t# (k INTEGER PRIMARY KEY, a INTEGER, b INTEGER) TTL=100000",
      "DROP TABLE t# CASCADE",
      "TRUNCATE TABLE t#",
      "FLASHBACK TABLE t# TO BEFORE DROP",
      "FLASHBACK TABLE t# TO BEFORE DROP RENAME TO t@",
      "ALTER TABLE t# RENAME TO t@",
      "ALTER TABLE t# RENAME TO t3;ALTER TABLE t@ RENAME TO t#;ALTER TABLE t3 RENAME TO t@",
      "ALTER TABLE t# RENAME COLUMN a TO c;ALTER TABLE t# RENAME COLUMN b TO a;"
          + "ALTER TABLE t# RENAME COLUMN c TO b",
      "ALTER TABLE t# DROP COLUMN b;ALTER TABLE t# ADD b INTEGER DEFAULT 7",
      "ALTER TABLE t# ADD d INTEGER",
      "ALTER TABLE t# DROP COLUMN d",
      "ALTER TABLE t# ALTER COLUMN b SET DEFAULT @",
      "ALTER TABLE t# ALTER COLUMN b SET NOT NULL",
      "ALTER TABLE t# ALTER COLUMN b DROP NOT NULL",
      "ALTER TABLE t# ADD CONSTRAINT low CHECK (a < 6)",
      "ALTER TABLE t# DROP CONSTRAINT low",
      "CREATE UNIQUE INDEX x# ON t# (a)",
      "CREATE INDEX x# ON t@ (a) INCLUDE (b)",
      "DROP INDEX x# ON t#",
      "DROP INDEX x# ON t@",
      "ALTER INDEX x# ON t@ DISABLE",
      "ALTER INDEX x# ON t@ REBUILD",
      "CREATE VIEW v# (e INTEGER) AS SELECT * FROM t@ WHERE a = #",
      "DROP VIEW v#",
      "ALTER VIEW v# RENAME TO v3;ALTER VIEW v@ RENAME TO v#;ALTER VIEW v3 RENAME TO v@",
      "CREATE SEQUENCE s START WITH #000",
      "ALTER SEQUENCE s RESTART WITH @000",
      "DROP SEQUENCE s");

  /** A stale plan may draw in vain, so gaps in the sequence are hidden. */
  private static final List<String> USES = List.of(
      "UPSERT INTO t# (k, a) VALUES (?, ?)",
      "UPSERT INTO t# (k, b) VALUES (?, NULLIF(?, 0))",
      "UPSERT INTO t# (k, d INTEGER) VALUES (?, ?)",
      "UPSERT INTO t# (k, a, b) VALUES (?, ?, (NEXT VALUE FOR s) / 1000)",
      "UPSERT INTO t# (k, a) VALUES (?, ?) ON DUPLICATE KEY UPDATE b = b + 1",
      "INSERT INTO t# (k, a) VALUES (?, ?)",
      "UPSERT INTO v# (k, e) VALUES (?, ?)",
      "UPDATE t# SET b = ? WHERE a = ?",
      "DELETE FROM t# WHERE k IN (?, ?)",
      "SELECT * FROM t# WHERE k >= ? OR k < ? ORDER BY k",
      "SELECT k, b FROM t# WHERE a IN (?, ?) ORDER BY k",
      "SELECT * FROM v# WHERE k >= ? OR k < ? ORDER BY k");

  @Test
  void oneHistory() throws SQLException {
    compare(1);
  }

  @Tag("long")
  @Test
  void manyHistories() throws SQLException {
    for (long seed = 2; seed < 14; seed++) {
      compare(seed);
    }
  }

  private static void compare(long seed) throws SQLException {
    String url = "jdbc:bennu:mem:" + UUID.randomUUID();
    try (TwoFronts fronts = new TwoFronts();
        Connection user = DriverManager.getConnection(url);
        Connection definer = DriverManager.getConnection(url)) {
      List<String> expected = history(seed, user, definer);
      List<String> found =
          history(seed, seed % 3 == 0 ? fronts.staging() : fronts.first, fronts.second);
      for (int step = 0; step < STEPS; step++) {
        assertThat(found.get(step))
            .as("seed %d, after %s", seed, found.subList(Math.max(0, step - 10), step))
            .isEqualTo(expected.get(step));
      }
      assertThat(fronts.check().problems()).isEmpty();
    }
  }

  private static List<String> history(long seed, Connection user, Connection definer)
      throws SQLException {
    Random random = new Random(seed);
    Map<String, PreparedStatement> prepared = new HashMap<>();
    List<String> log = new ArrayList<>();
    user.setAutoCommit(seed % 2 == 1);
    for (int step = 0; step < STEPS; step++) {
      boolean defines = random.nextInt(3) == 0;
      String sql = pick(defines ? DEFINITIONS : USES, random);
      int[] values = random.ints(2, 0, 8).toArray();
      String outcome;
      try {
        outcome =
            defines ? "" + Sql.run(definer, sql.split(";", -1)) : use(user, prepared, sql, values);
      } catch (SQLException e) {
        outcome = "refused";
        if (!user.getAutoCommit()) {
          user.rollback();
        }
      }
      log.add("%d %s %d %d: %s".formatted(step, sql, values[0], values[1], outcome));
    }
    return log;
  }

  private static String pick(List<String> statements, Random random) {
    String sql = statements.get(random.nextInt(statements.size()));
    int one = 1 + random.nextInt(2);
    return sql.replace("#", "" + one).replace("@", "" + (3 - one));
  }

  private static String use(
      Connection user, Map<String, PreparedStatement> prepared, String sql, int[] values)
      throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = user.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    String outcome = Sql.bind(statement, values[0], values[1]).execute()
        ? Sql.rows(statement.getResultSet()).toString()
        : "" + statement.getUpdateCount();
    if (!user.getAutoCommit()) {
      user.commit();
    }
    return outcome;
  }
}
