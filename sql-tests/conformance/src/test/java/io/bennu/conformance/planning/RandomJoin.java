package io.bennu.conformance.planning;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A random query over {@link RandomPlansTest}'s tables, which all have the columns A to E. */
final class RandomJoin {
  private static final List<String> NUMBERS = List.of("a", "b", "c", "d");

  private final Random random;
  private final int tableCount;
  private int aliases;

  RandomJoin(Random random, int tableCount) {
    this.random = random;
    this.tableCount = tableCount;
  }

  /** One whose order, if it has a limit, decides which values are returned. */
  String query() {
    List<String> scope = new ArrayList<>();
    String from = from(scope, random.nextInt(3) == 0 ? 1 : 1 + random.nextInt(4));
    String body = " FROM " + from + where(scope, true);
    List<String> columns = new ArrayList<>();
    List<String> owners = random.nextBoolean() ? scope : List.of(pick(scope));
    for (int i = random.nextInt(3); i >= 0; i--) {
      columns.add(random.nextInt(6) == 0 ? text(owners) : number(owners));
    }
    String list = String.join(", ", columns);
    return switch (random.nextInt(7)) {
      case 0 -> "SELECT MIN(%s), MAX(%s)%s".formatted(columns.get(0), pick(columns), body);
      case 1 -> "SELECT COUNT(*), SUM(%s)%s".formatted(number(scope), body);
      case 2 -> "SELECT " + list + body;
      case 3 ->
        "SELECT %s%s UNION ALL SELECT d FROM t2 ORDER BY %s LIMIT 4 OFFSET 2"
            .formatted(number(scope), body, order(1));
      default ->
        "SELECT %s%s ORDER BY %s LIMIT %d"
            .formatted(list, body, order(columns.size()), 1 + random.nextInt(8));
    };
  }

  private String order(int columns) {
    List<String> ways = List.of("", "", " DESC", " DESC NULLS LAST", " NULLS LAST");
    return IntStream.rangeClosed(1, columns)
        .mapToObj(column -> column + pick(ways))
        .collect(Collectors.joining(", "));
  }

  private String from(List<String> scope, int tables) {
    StringBuilder from = new StringBuilder(source(scope));
    for (int i = 1; i < tables; i++) {
      List<String> added = new ArrayList<>();
      String source = source(added);
      String on = link(scope, added);
      scope.addAll(added);
      from.append(pick(List.of(" JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", " RIGHT JOIN ")))
          .append(source)
          .append(" ON ")
          .append(on)
          .append(random.nextInt(3) == 0 ? " AND " + condition(scope) : "");
    }
    return from.toString();
  }

  private String source(List<String> scope) {
    String alias = "r" + aliases++;
    String table = "t" + random.nextInt(tableCount);
    scope.add(alias);
    return switch (random.nextInt(10)) {
      case 0 ->
        "(SELECT a, MIN(b) b, c, COUNT(*) d, MAX(e) e FROM %s GROUP BY a, c) %s"
            .formatted(table, alias);
      case 1 ->
        "(SELECT a, b, COALESCE(c, 1) c, d, e FROM %s WHERE %s) %s"
            .formatted(table, test(List.of(table)), alias);
      default -> table + " " + alias;
    };
  }

  /** One side is always a column with many values, which keeps results small. */
  private String link(List<String> left, List<String> right) {
    String a = pick(left);
    String b = pick(right);
    String link = random.nextBoolean()
        ? a + ".a = " + number(List.of(b))
        : number(List.of(a)) + " = " + b + "." + pick(List.of("a", "d"));
    return switch (random.nextInt(8)) {
      case 0 -> link + " AND " + a + ".b = " + b + ".b";
      case 1 -> link + " AND " + a + ".c IS NOT DISTINCT FROM " + b + ".c";
      case 2 -> link + " AND " + a + ".c < " + b + ".d";
      default -> link;
    };
  }

  private String where(List<String> scope, boolean subqueries) {
    List<String> terms = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      terms.add(subqueries && random.nextInt(5) == 0 ? subquery(scope) : condition(scope));
    }
    return terms.isEmpty() ? "" : " WHERE " + String.join(" AND ", terms);
  }

  private String subquery(List<String> scope) {
    List<String> inner = new ArrayList<>();
    String from = source(inner);
    if (random.nextInt(3) == 0) {
      return "%s IN (SELECT %s FROM %s%s)"
          .formatted(number(scope), number(inner), from, where(inner, false));
    }
    return "%sEXISTS (SELECT 1 FROM %s WHERE %s AND %s)"
        .formatted(random.nextBoolean() ? "NOT " : "", from, link(scope, inner), condition(inner));
  }

  private String condition(List<String> scope) {
    String first = test(scope);
    return switch (random.nextInt(8)) {
      case 0 -> "(%s OR %s)".formatted(first, test(scope));
      case 1 -> "(%s AND %s OR %s AND %s)".formatted(first, test(scope), test(scope), first);
      default -> first;
    };
  }

  String test(List<String> scope) {
    String column = number(scope);
    int value = random.nextInt(8);
    return switch (random.nextInt(12)) {
      case 0 -> column + " IS NULL";
      case 1 -> column + " IS NOT NULL";
      case 2 -> "%s IN (%d, %d)".formatted(column, value, random.nextInt(8));
      case 3 -> "%s BETWEEN %d AND %d".formatted(column, value, value + 2);
      case 4 -> text(scope) + pick(List.of(" = 'x1'", " LIKE 'x%'", " > 'X3'"));
      case 5, 6, 7 -> column + " = " + value;
      default -> column + pick(List.of(" < ", " <= ", " > ", " >= ", " <> ")) + value;
    };
  }

  private String number(List<String> scope) {
    String alias = pick(scope);
    return random.nextInt(12) == 0
        ? "(%s.c + %s.d)".formatted(alias, alias)
        : alias + "." + pick(NUMBERS);
  }

  private String text(List<String> scope) {
    return random.nextBoolean() ? pick(scope) + ".e" : "LOWER(" + pick(scope) + ".e)";
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
