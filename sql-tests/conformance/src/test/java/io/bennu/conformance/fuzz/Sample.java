package io.bennu.conformance.fuzz;

import io.bennu.api.Database;
import io.bennu.cells.CellStore;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.conformance.Sql;
import io.bennu.engine.DiskImage;
import io.bennu.engine.compaction.Depth;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A small database with each kind of column and page, and statements that succeed on it. */
final class Sample {
  static final List<String> WRITES = List.of(
      "UPSERT INTO t VALUES ('k', 1, 2.5, 1.25, 'text', TIMESTAMP '2020-01-01 00:00:00.123456', X'00FF', ARRAY[1, NULL], '{\"a\": 1}', '00000000-0000-0000-0000-000000000001')",
      "UPSERT INTO t (k, n, s, d) VALUES ('a', 1, 'x', 1e30), ('b', 2, NULL, -7), ('c', 3, 'é', 0)",
      "INSERT INTO u VALUES (70, 'seventy'), (71, 'more')",
      "UPDATE t SET x = x + 1 WHERE k = 'k1' AND n < 9",
      "DELETE FROM u WHERE id < 2",
      "UPSERT INTO u (id, extra INTEGER) VALUES (3, 4)",
      "INSERT INTO u VALUES (NEXT VALUE FOR ids, 'next')");

  static final List<String> DEFINITIONS = List.of(
      "CREATE TABLE w (k INTEGER PRIMARY KEY, v DECIMAL(5, 2) DEFAULT 1 CHECK (v > 0)) TTL=100",
      "CREATE INDEX by_x ON t (x + 1 DESC) INCLUDE (s)",
      "CREATE VIEW few (more VARCHAR) AS SELECT * FROM t WHERE k = 'k1'",
      "ALTER TABLE u ADD b.added TIMESTAMP");

  static final List<String> QUERIES = List.of(
      "SELECT * FROM t WHERE k = 'k1' AND n BETWEEN 1 AND 30 ORDER BY n DESC LIMIT 3",
      "SELECT k, COUNT(*), SUM(d), MAX(s) FROM t WHERE s LIKE '%o_d%' GROUP BY ROLLUP (k)",
      "SELECT UPPER(name), a FROM t JOIN u ON n = id WHERE n IN (1, 2, 3)",
      "SELECT SUM(x) OVER (PARTITION BY k ORDER BY n ROWS 2 PRECEDING) FROM t WHERE n < 9",
      "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r",
      "SELECT id FROM u WHERE name = 'name 2' UNION SELECT e FROM UNNEST(ARRAY[1, 2]) AS z(e)",
      "SELECT * FROM u FOR SYSTEM_TIME ALL",
      "SELECT * FROM TABLE(CELLS('raw'))",
      "SELECT * FROM TABLE(CHANGES('u'))");

  private static final String ROWS = """
      UPSERT INTO t WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE n < 39)
      SELECT 'k' || MOD(n, 3), n, NULLIF(n, 5) / 4e0, n * 1.5, 'the word is ' || n * n,
        TIMESTAMP '2020-01-01 00:00:00' + n, X'0102', ARRAY[n, 1], '[' || MOD(n, 2) || ']', NULL FROM r""";

  /** All of its rows are in pages, and its log is empty. Work on a copy. */
  static final DiskImage IMAGE = build();

  private Sample() {}

  private static DiskImage build() {
    DiskImage image = new DiskImage();
    try (Database database = image.open();
        Connection connection = Trial.connect(database)) {
      Sql.run(
          connection,
          "CREATE TABLE t (k VARCHAR NOT NULL, n INTEGER NOT NULL, x DOUBLE, d DECIMAL, f.s VARCHAR, f.ts TIMESTAMP, b VARBINARY, a BIGINT ARRAY, j JSON, g UUID, PRIMARY KEY (k, n DESC))",
          "CREATE TABLE u (id BIGINT PRIMARY KEY, name VARCHAR(20) UNIQUE) SALT_BUCKETS=2",
          "CREATE SEQUENCE ids START WITH 100",
          "CREATE VIEW v AS SELECT * FROM t WHERE k = 'k2'",
          "CREATE ROLE readers",
          "GRANT SELECT ON t TO readers",
          "CREATE TABLE gone (k INTEGER PRIMARY KEY)",
          "DROP TABLE gone",
          ROWS,
          "UPSERT INTO u SELECT n, 'name ' || n FROM t WHERE n < 5",
          "UPSERT INTO u (id, extra INTEGER) VALUES (4, 1)",
          "UPDATE u SET name = 'renamed' WHERE id = 1");
      connection
          .unwrap(CellStore.class)
          .createTable("raw", Family.named("A").versions(2))
          .mutate(Mutation.of("row").put("A", "q", 4, "old").put("A", "q", 5, "new"));
      DiskImage.compact(database, Depth.MERGE);
      Sql.run(connection, "UPDATE t SET s = 'patched' WHERE n = 7", "DELETE FROM t WHERE n = 8");
      DiskImage.compact(database, Depth.MINOR);
      DiskImage built = image.copy();
      built.records().clear();
      return built;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
