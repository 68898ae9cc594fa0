package io.bennu.conformance.differential;

import io.bennu.conformance.differential.RandomExpressions.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Random windows, set operations, grouping sets, full joins and recursions. Each has the columns X
 * and Y. H2 is given what it lacks in other words.
 */
final class RandomAnalytics {
  private static final List<String> DIRECTIONS =
      List.of("", "", " DESC", " NULLS LAST", " DESC NULLS LAST");
  private static final List<String> FRAMES = List.of(
      "UNBOUNDED PRECEDING",
      "2 PRECEDING",
      "BETWEEN 1 PRECEDING AND 1 FOLLOWING",
      "BETWEEN 3 PRECEDING AND 1 PRECEDING",
      "BETWEEN 1 FOLLOWING AND 2 FOLLOWING",
      "BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
      "BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING");

  private final Random random;
  private final RandomExpressions make;
  private final RandomTable table;
  private final List<Ref> refs;
  private final String from;

  RandomAnalytics(Random random, RandomExpressions make, RandomTable table) {
    this.random = random;
    this.make = make;
    this.table = table;
    this.refs = RandomExpressions.refs(table, "T");
    this.from = " FROM " + table.name + " T";
  }

  String window() {
    String partition =
        random.nextBoolean() ? "" : "PARTITION BY " + make.pick(refs).sql();
    String order = " ORDER BY " + make.pick(refs).sql() + make.pick(DIRECTIONS);
    // Functions that count rows need an order without ties.
    String total = refs.subList(0, table.key.size()).stream()
        .map(Ref::sql)
        .collect(Collectors.joining(", ", order + ", ", ""));
    String value = make.number(refs);
    String aggregate = make.pick(List.of("SUM", "MIN", "MAX", "COUNT")) + "(" + value + ")";
    String rows = total + " ROWS " + make.pick(FRAMES);
    String range = " ORDER BY " + refs.get(table.key.size()).sql() + make.pick(DIRECTIONS)
        + " RANGE " + make.pick(FRAMES);
    String[] call = switch (random.nextInt(8)) {
      case 0 -> pair(make.pick(List.of("RANK()", "DENSE_RANK()", "CUME_DIST()")), order);
      case 1 -> pair(make.pick(List.of("ROW_NUMBER()", "NTILE(3)")), total);
      case 2 -> pair(make.pick(List.of("LAG(%s)", "LEAD(%s, 2)", "LAG(%s, 1, 7)")), total);
      case 3 ->
        pair(make.pick(List.of("FIRST_VALUE(%s)", "LAST_VALUE(%s)", "NTH_VALUE(%s, 2)")), rows);
      case 4 -> pair(aggregate, make.pick(List.of("", order)));
      case 5 -> pair(aggregate, range);
      default -> pair(aggregate, rows);
    };
    return "SELECT %s X, %s OVER (%s%s) Y%s"
        .formatted(make.number(refs), call[0].replace("%s", value), partition, call[1], filtered());
  }

  private static String[] pair(String function, String order) {
    return new String[] {function, order};
  }

  String setOperation() {
    StringBuilder query = new StringBuilder(branch());
    for (int i = random.nextInt(2); i >= 0; i--) {
      // H2 gives INTERSECT no precedence, so the order is spelt out.
      query.insert(0, "SELECT * FROM (").append(") S").append(i);
      query.append(make.pick(List.of(" INTERSECT ", " EXCEPT ", " UNION "))).append(branch());
    }
    return query.toString();
  }

  private String branch() {
    List<Ref> columns = new ArrayList<>();
    String source = make.addTable(columns);
    return "SELECT CAST(%s AS DECIMAL(9, 2)) X, SIGN(%s) Y FROM %s WHERE %s"
        .formatted(
            make.number(columns), columns.get(columns.size() - 4).sql(), source, test(columns));
  }

  String groupingSets() {
    String first = refs.get(table.key.size()).sql();
    String second = refs.get(table.key.size() + 1).sql();
    String measure = make.aggregate(refs);
    String source = filtered();
    boolean cube = random.nextBoolean();
    String spelt = IntStream.range(0, 4)
        .filter(left -> cube || left != 2)
        .mapToObj(left -> "SELECT %s X, %s + %d Y%s%s"
            .formatted(
                left < 2 ? first : "NULL",
                measure,
                100 * left,
                source,
                List.of(
                        " GROUP BY " + first + ", " + second,
                        " GROUP BY " + first,
                        " GROUP BY " + second,
                        "")
                    .get(left)))
        .collect(Collectors.joining(" UNION ALL "));
    return "{SELECT %1$s X, %3$s + 100 * (2 * GROUPING(%1$s) + GROUPING(%2$s)) Y%4$s GROUP BY %5$s(%1$s, %2$s)|%6$s}"
        .formatted(first, second, measure, source, cube ? "CUBE" : "ROLLUP", spelt);
  }

  String fullJoin() {
    List<Ref> other = new ArrayList<>();
    String right = make.addTable(other);
    String on = make.link(refs, other) + (random.nextBoolean() ? " AND " + test(other) : "");
    String select = "SELECT " + make.number(refs) + " X, " + make.number(other) + " Y";
    return ("{%1$s%2$s FULL JOIN %3$s ON %4$s|%1$s%2$s LEFT JOIN %3$s ON %4$s"
            + " UNION ALL %1$s%2$s RIGHT JOIN %3$s ON FALSE"
            + " WHERE NOT EXISTS (SELECT 1%2$s WHERE %4$s)}")
        .formatted(select, from, right, on);
  }

  /** A whole statement, as H2 takes WITH nowhere else. */
  String recursion() {
    String step = refs.get(table.key.size()).sql();
    return ("WITH RECURSIVE R (X, Y) AS (SELECT CAST(%s AS BIGINT), CAST(0 AS BIGINT)%s UNION ALL"
            + " SELECT %s + 1, Y + 1 FROM R JOIN %s T ON %s = X WHERE Y < 2 AND %s)"
            + " SELECT X, Y, COUNT(*) FROM R GROUP BY X, Y")
        .formatted(step, filtered(), step, table.name, step, test(refs));
  }

  private String filtered() {
    return from + " WHERE " + test(refs);
  }

  private String test(List<Ref> columns) {
    return random.nextBoolean() ? "TRUE" : make.condition(columns, 1, 0);
  }
}
