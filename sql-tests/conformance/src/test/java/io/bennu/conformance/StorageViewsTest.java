package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** SYSTEM.TABLETS and SYSTEM.STORAGE. */
class StorageViewsTest extends OnEveryUrl {
  private String one(String sql) throws SQLException {
    return String.join(", ", query(sql));
  }

  @Test
  void tabletsShowTheirBoundsAsValues() throws SQLException {
    run(
        "CREATE TABLE s.t (a VARCHAR NOT NULL, b INTEGER NOT NULL, c INTEGER,"
            + " PRIMARY KEY (a, b DESC, c)) SPLIT ON ('it''s', ('m', -5))",
        "UPSERT INTO s.t VALUES ('a', 1, 0), ('m', 7, 0), ('m', 8, 0), ('m', -6, 0)",
        "CREATE TABLE salted (k BIGINT PRIMARY KEY) SALT_BUCKETS = 2");

    assertThat(query("SELECT table_schema, tablet, start_key, end_key, row_count"
            + " FROM system.tablets WHERE table_name = 'T'"))
        .containsExactly(
            "S | 1 | NULL | ('it''s') | 1",
            "S | 2 | ('it''s') | ('m', -5) | 2",
            "S | 3 | ('m', -5) | NULL | 1");
    assertThat(query("SELECT table_schema FROM system.tablets WHERE table_name = 'SALTED'"))
        .containsOnly("NULL");
  }

  @Test
  void eachFamilyHasItsOwnBytesInMemoryAndThenOnDisk() throws SQLException {
    assumeFalse(database.toString().equals("CLUSTER"), "A region tells only its whole size.");
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, small.v INTEGER, large.w VARCHAR, unset.x INTEGER)",
        "CREATE INDEX by_v ON t (v)",
        "UPSERT INTO t (k, v, w) WITH RECURSIVE r (i) AS (VALUES 1 UNION ALL SELECT i + 1 FROM r"
            + " WHERE i < 300) SELECT i, i, CAST(SIN(i) AS VARCHAR) FROM r",
        "UPSERT INTO t (k, small.y INTEGER) VALUES (1, 1)");
    String bySize = "SELECT column_family FROM system.storage WHERE column_family > '' AND ";

    assertThat(one(bySize + "memory_bytes > 0 ORDER BY 1")).isEqualTo("LARGE, SMALL");
    run("COMPACT TABLE t");
    assertThat(one(bySize + "disk_bytes > 0 ORDER BY disk_bytes DESC")).isEqualTo("LARGE, SMALL");
    assertThat(one(
            "SELECT index_name FROM system.storage WHERE column_family IS NULL AND disk_bytes > 0"))
        .isEqualTo("NULL, BY_V");
    assertThat(one("SELECT SUM(disk_bytes) FROM system.storage"))
        .isEqualTo(one("SELECT SUM(disk_bytes) FROM system.tablets"));
    run("DROP TABLE t");
    assertThat(one("SELECT COUNT(*) FROM system.storage")).isEqualTo("0");
  }
}
