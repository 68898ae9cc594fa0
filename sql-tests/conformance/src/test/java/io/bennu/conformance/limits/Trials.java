package io.bennu.conformance.limits;

import static io.bennu.conformance.limits.Texts.joined;
import static io.bennu.conformance.limits.Texts.list;
import static io.bennu.conformance.limits.Texts.nested;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.CellStore;
import io.bennu.cells.Family;
import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A trial for each limit on statements, schemas and values that is the same with any heap. */
final class Trials {
  static final Map<String, Trial> BY_LIMIT = new LinkedHashMap<>();

  static {
    addLengths();
    addNestings();
    addSchemas();
    addValues();
  }

  private Trials() {}

  private static void addLengths() {
    add(
        "Characters in a statement",
        givesOne(n -> "SELECT 1" + " ".repeat(n - 8)).slowly());
    add(
        "Words, values and symbols in a statement",
        givesOne(n -> "SELECT k FROM t WHERE a IN (1" + ",1".repeat((n - 8) / 2) + ")")
            .within(0.001)
            .slowly());
    add("Characters in a name or number", givesOne(n -> "SELECT 1 \"" + "n".repeat(n) + "\""));
    add("The number of a parameter such as `:1`", Trial.of((connection, n) -> {
      try (PreparedStatement select =
          connection.prepareStatement("SELECT k FROM t WHERE k = :" + n)) {
        assertThat(select.getParameterMetaData().getParameterCount()).isEqualTo(n);
      }
    }));
    add(
        "Operators in one expression",
        givesOne(n -> "WITH w AS (SELECT a = 1 b FROM t) SELECT COUNT(*) FROM w WHERE b"
            + " OR b".repeat(n)));
    add(
        "Uses of `UNION`, `INTERSECT` and `EXCEPT`",
        givesOne(n -> "SELECT 1" + " UNION SELECT 1".repeat(n)).slowly());
    add("References to tables", givesOne(n -> joined(n, " UNION ", "SELECT k FROM t WHERE k = 1")));
    add(
        "Subqueries in one clause",
        givesOne(
                n -> "SELECT LEAST(" + list(n, "(SELECT MAX(a) FROM t u WHERE u.k = t.k + #)")
                    + ", 1) IS NULL FROM t WHERE k = 1",
                "true")
            .slowly());
    add(
        "Different windows in a query",
        givesOne(n ->
            "SELECT LEAST(" + list(n, "SUM(a) OVER (ORDER BY k + #)") + ") FROM t WHERE k = 1"));
    add(
        "Values in a row that is compared",
        givesOne(n -> "SELECT k FROM t WHERE (" + list(n, "a") + ") <= (" + list(n, "1") + ")"));
    add(
        "Grouping sets",
        givesOne(
            n -> "SELECT DISTINCT COUNT(*) FROM t GROUP BY GROUPING SETS (" + list(n, "k") + ")"));
    add(
        "Grouping sets times their keys",
        givesOne(n -> "SELECT MIN(COUNT(*)) OVER () FROM t GROUP BY ROLLUP ("
                + list((int) Math.sqrt(n), "a + #") + ") LIMIT 1")
            .within(0.01)
            .slowly());
    add(
        "Rounds of a recursive query",
        givesOne(n -> "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < "
                + n + ") SELECT MIN(n) FROM r")
            .within(0.001)
            .slowly());
  }

  private static void addNestings() {
    add("Levels of parentheses", givesOne(n -> nested(n, "SELECT * FROM (", "SELECT 1", ")")));
    add(
        "Levels of expressions, joins and queries",
        givesOne(n ->
                "SELECT t.k FROM t " + joined(n, " ", "JOIN t t# ON t#.k = t.k") + " WHERE t.k = 1")
            .within(0.02));
    add(
        "Terms of a sum or a product",
        givesOne(n -> "SELECT k FROM t WHERE " + joined(n, " + ", "a * 0.5") + " < " + n * 0.75)
            .within(0.02));
    // With two branches, each level has twice the terms of the one within it.
    add(
        "Terms that nesting repeats",
        givesOne(n -> "SELECT "
                + nested(
                    31 - Integer.numberOfLeadingZeros(n / 6),
                    "CASE ",
                    "a",
                    " WHEN 1 THEN 1 WHEN 2 THEN 2 END")
                + " FROM t WHERE k = 1")
            .within(0.6)
            .slowly());
    add(
        "Queries that read one another",
        givesOne(n -> "WITH w0 AS (SELECT 1 k), " + list(n - 2, "w@ AS (SELECT MAX(k) k FROM w#)")
            + " SELECT k FROM w" + (n - 2)));
    add(
        "Views on views",
        Trial.of((connection, n) -> {
              Sql.run(connection, "CREATE OR REPLACE VIEW v0 AS SELECT k FROM t");
              Sql.run(
                  connection,
                  joined(n - 1, ";", "CREATE VIEW IF NOT EXISTS v@ AS SELECT k + 0 k FROM v#")
                      .split(";"));
              assertThat(Sql.rows(connection, "SELECT MIN(k) FROM v" + (n - 1)))
                  .containsExactly("1");
            })
            .slowly());
  }

  private static void addSchemas() {
    add(
        "Columns in a table",
        Trial.of((connection, n) -> {
              Sql.run(
                  connection,
                  "CREATE TABLE wide (k INTEGER PRIMARY KEY, " + list(n - 1, "f#.c# INTEGER") + ")",
                  "UPSERT INTO wide VALUES (" + list(n, "#") + ")");
              assertThat(Sql.rows(connection, "SELECT * FROM wide UNION SELECT * FROM wide"))
                  .containsExactly(joined(n, " | ", "#"));
            })
            .slowly());
    add("Columns in a key or an index", Trial.of((connection, n) -> {
      Sql.run(
          connection,
          "CREATE TABLE keyed (" + list(n, "c# INTEGER NOT NULL") + ", PRIMARY KEY ("
              + list(n, "c#") + "))",
          "UPSERT INTO keyed VALUES (" + list(n, "#") + ")");
      assertThat(Sql.rows(connection, "SELECT c1 FROM keyed WHERE " + joined(n, " AND ", "c# = #")))
          .containsExactly("1");
    }));
    add(
        "Indexes on a table",
        Trial.of((connection, n) -> {
              Sql.run(
                  connection,
                  joined(n, ";", "CREATE INDEX IF NOT EXISTS i# ON t (a + #)").split(";"));
              Sql.run(connection, "UPSERT INTO t VALUES (3, 7)");
              assertThat(Sql.rows(connection, "SELECT k FROM t WHERE a + 500 = 507"))
                  .containsExactly("3");
            })
            .slowly());
    add("Families of a raw table", Trial.of((connection, n) -> {
      Family[] families =
          IntStream.range(0, n).mapToObj(i -> Family.named("f" + i)).toArray(Family[]::new);
      assertThat(connection.unwrap(CellStore.class).createTable("raw", families).get("none"))
          .isNotNull();
    }));
    add(
        "Tablets that a table starts with",
        Trial.of((connection, n) -> {
              Sql.run(
                  connection,
                  "CREATE TABLE cut (k INTEGER PRIMARY KEY) SPLIT ON (" + list(n - 1, "#") + ")");
              assertThat(Sql.run(connection, "UPSERT INTO cut VALUES (5)")).isOne();
            })
            .slowly());
  }

  private static void addValues() {
    add(
        "Bytes in a key",
        Trial.of((connection, n) -> store(connection, "k".repeat(n), "v")).within(0.0001));
    add(
        "Bytes in a value",
        Trial.of((connection, n) -> store(connection, "k", "v".repeat(n))).slowly());
    add(
        "Digits before the point of a `DECIMAL`",
        givesOne(n -> "SELECT SIGN(CAST('1e" + (n - 1) + "' AS DECIMAL))"));
    add(
        "Levels of JSON",
        givesOne(
            n -> "SELECT JSON_EXISTS(CAST('" + nested(n, "[", "1", "]") + "' AS JSON), '$..[0]')",
            "true"));
    add(
        "Characters in a JSON path",
        givesOne(n -> "SELECT JSON_EXISTS('{}', '$." + "n".repeat(n - 2) + "')", "false"));
    add(
        "Characters in a regular expression",
        givesOne(
            n -> "SELECT REGEXP_LIKE(REPEAT('a', %d), REPEAT('a', %d))".formatted(n, n), "true"));
    // The search reads to the end of the text from each of its places.
    add(
        "Steps to match one value",
        givesOne(
                n -> "SELECT REGEXP_SUBSTR(REPEAT('a', %d), 'a*+b')"
                    .formatted((int) Math.sqrt(2.0 * n)),
                "NULL")
            .within(0.1));
  }

  private static void add(String limit, Trial trial) {
    BY_LIMIT.put(limit, trial);
  }

  static Trial givesOne(IntFunction<String> query) {
    return givesOne(query, "1");
  }

  static Trial givesOne(IntFunction<String> query, String row) {
    return Trial.of(
        (connection, n) -> assertThat(Sql.rows(connection, query.apply(n))).containsExactly(row));
  }

  /** Writes a short row and this one in one batch, and reads this one back. */
  static void store(Connection connection, String key, String value) throws SQLException {
    try (PreparedStatement upsert = connection.prepareStatement("UPSERT INTO sink VALUES (?, ?)")) {
      Sql.bind(upsert, "first", "short").addBatch();
      Sql.bind(upsert, key, value).addBatch();
      upsert.executeBatch();
    }
    assertThat(Sql.rows(connection, "SELECT LENGTH(k), LENGTH(v) FROM sink WHERE k <> 'first'"))
        .containsExactly(key.length() + " | " + value.length());
  }
}
