package io.bennu.conformance.cluster;

import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Writes to one table of many kinds of value, and queries with one right answer over it. */
final class RandomScans {
  private static final List<String> OPTIONS = List.of(
      "SPLIT ON ((2), (4, 20))",
      "SALT_BUCKETS = 3",
      "VERSIONS = 50",
      "SALT_BUCKETS = 2, TTL = 86400");
  private static final List<String> COLUMNS =
      List.of("n", "big", "price", "wide", "x", "word", "flag");
  private static final List<String> AGGREGATES = List.of(
      "COUNT(*)",
      "COUNT(n)",
      "SUM(n)",
      "SUM(big)",
      "AVG(big)",
      "AVG(n)",
      "SUM(price)",
      "AVG(price)",
      "SUM(wide)",
      "AVG(wide)",
      "SUM(price * n)",
      "SUM(x)",
      "AVG(x)",
      "MIN(word)",
      "MAX(word)",
      "MIN(n)",
      "MAX(wide)",
      "MAX(x)",
      "BOOL_AND(flag)",
      "BOOL_OR(flag)",
      "STDDEV_POP(n)",
      "VAR_SAMP(price)",
      "COUNT(*) FILTER (WHERE flag)",
      "COUNT(DISTINCT n)",
      "SUM(DISTINCT n)",
      "SUM(100 / n)",
      "APPROX_COUNT_DISTINCT(word)",
      "LISTAGG(word, '') WITHIN GROUP (ORDER BY a, b)");

  private final Random random;
  private final int seed;

  RandomScans(int seed) {
    this.seed = seed;
    this.random = new Random(seed);
  }

  String createTable() {
    return """
        CREATE TABLE t (a INTEGER NOT NULL, b INTEGER NOT NULL, n INTEGER, big BIGINT,
          price DECIMAL(9, 2), wide DECIMAL, f.x DOUBLE, f.word VARCHAR DEFAULT 'none', g.flag BOOLEAN
          CONSTRAINT pk PRIMARY KEY (a, b %s)) %s
        """.formatted(seed % 3 == 2 ? "DESC" : "", OPTIONS.get(seed % OPTIONS.size()));
  }

  /** Half of them go to a few rows, which so get many versions. */
  String write() {
    boolean hot = random.nextBoolean();
    int a = random.nextInt(hot ? 2 : 7);
    int b = random.nextInt(hot ? 2 : 40);
    if (random.nextInt(hot ? 60 : 12) == 0) {
      return "DELETE FROM t WHERE a = %d AND b = %d".formatted(a, b);
    }
    List<String> set = COLUMNS.stream()
        .filter(column -> random.nextInt(hot && !column.equals("n") ? 16 : 2) == 0)
        .toList();
    return "UPSERT INTO t (a, b%s) VALUES (%d, %d%s)"
        .formatted(
            set.stream().map(column -> ", " + column).collect(Collectors.joining()),
            a,
            b,
            set.stream().map(column -> ", " + value(column)).collect(Collectors.joining()));
  }

  private String value(String column) {
    return random.nextInt(8) == 0
        ? "NULL"
        : switch (column) {
          case "n" -> String.valueOf(random.nextInt(200) - 20);
          // Parts of a sum overflow though the whole may not.
          case "big" -> pick("9000000000000000000", "-9000000000000000000", "5", "-3");
          case "price" -> BigDecimal.valueOf(random.nextInt(100_000), 2).toString();
          case "wide" -> pick("1e30", "-1e30", "0.000000001", "2.5", "12345678901234567890.123");
          case "x" ->
            "CAST(" + pick("1e20", "-1e20", "0.25", "3", "1e300", "-1e300") + " AS DOUBLE)";
          case "word" -> "'" + pick("", "ant", "bee", "cat", "é") + "'";
          default -> pick("TRUE", "FALSE");
        };
  }

  String query() {
    String rows = " FROM t" + where();
    String limit = pick("", " LIMIT 1", " LIMIT 7", " LIMIT 5 OFFSET 3", " OFFSET 20", " LIMIT 0");
    String columns = "a, b, " + pick(COLUMNS) + ", " + pick("n + 1", "UPPER(word)", "x", "flag");
    String calls = pick(AGGREGATES) + pick("", ", " + pick(AGGREGATES));
    String key = pick("a", "word", "flag", "MOD(b, 3)", "price");
    return switch (random.nextInt(8)) {
      case 0 -> "SELECT " + columns + rows + pick(" ORDER BY a, b", " ORDER BY a, b DESC") + limit;
      case 1 ->
        "SELECT " + columns + rows + pick(" ORDER BY a DESC, b", " ORDER BY a DESC, b DESC")
            + limit;
      case 2 ->
        "SELECT " + columns + rows + " ORDER BY 3" + pick("", " DESC", " NULLS LAST") + ", a, b"
            + limit;
      case 3, 4 -> "SELECT " + calls + rows;
      case 5 -> "SELECT " + key + ", " + calls + rows + " GROUP BY " + key + " ORDER BY 1" + limit;
      case 6 ->
        "SELECT * FROM t WHERE a = %d AND b = %d".formatted(random.nextInt(2), random.nextInt(2));
      default ->
        "SELECT l.a, l.b, r.b, r.word FROM (SELECT *%s) l %s JOIN t r ON r.a = l.a AND r.b = l.n AND r.price > 9 ORDER BY 1, 2"
            .formatted(rows, pick("", "LEFT"));
    };
  }

  private String where() {
    int a = random.nextInt(7);
    int b = random.nextInt(40);
    String keys = pick(
        "TRUE",
        "TRUE",
        "a = " + a,
        "a >= " + a,
        "b = " + b,
        "b BETWEEN %d AND %d".formatted(b, b + 3),
        "a > 1 AND b IN (0, 1, %d)".formatted(b),
        "a IN (0, 1, %d) AND b IN (0, 1, %d)".formatted(a, b),
        "(a, b) > (%d, %d)".formatted(a, b),
        "a = 99");
    return " WHERE " + keys
        + pick(
            "",
            "",
            " AND n > 50",
            " AND word LIKE '%e%'",
            " AND (flag OR x IS NULL)",
            " AND n < -99");
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
