package io.bennu.conformance.differential;

import io.bennu.conformance.differential.ValueType.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Random conditions, values and subqueries that mean the same to Bennu and to H2. Where each gets
 * its own text, the two stand in braces with a bar between them.
 */
final class RandomExpressions {
  /** A column as a query names it. */
  record Ref(String sql, ValueType type) {}

  private static final List<String> COMPARISONS = List.of("=", "=", "<>", "<", "<=", ">", ">=");
  private static final List<String> PATTERNS = List.of("a%", "ab%", "%b", "_b%", "b", "%", "it'%");

  private static final List<String> TEXT_FUNCTIONS = List.of(
      "UPPER(%s)",
      "UPPER(%s)",
      "LOWER(LEFT(%s, 2))",
      "COALESCE(RIGHT(%s, 1), 'b')",
      "SUBSTRING(%s FROM 2)",
      "REPLACE(%s, 'a', 'bb')",
      "RPAD(%s, 2, 'b')");

  private final Random random;
  private final List<RandomTable> tables;
  private final List<Object> values = new ArrayList<>();
  private int aliases;

  RandomExpressions(Random random, List<RandomTable> tables) {
    this.random = random;
    this.tables = tables;
  }

  /** The values behind the marks {@code #0#}, {@code #1#} and so on in the text made so far. */
  List<Object> values() {
    return values;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Adds the columns of a random table to the list, and returns its item for FROM. */
  String addTable(List<Ref> refs) {
    RandomTable table = pick(tables);
    String alias = "A" + aliases++;
    refs.addAll(refs(table, alias));
    return table.name + " " + alias;
  }

  static List<Ref> refs(RandomTable table, String alias) {
    return table.columns.stream()
        .map(c -> new Ref(alias + "." + c.name(), c.type()))
        .toList();
  }

  /** {@code subqueries} is how many levels of them it may have. */
  String condition(List<Ref> refs, int depth, int subqueries) {
    if (depth > 0 && random.nextInt(3) > 0) {
      String left = condition(refs, depth - 1, subqueries);
      return switch (random.nextInt(6)) {
        case 0 -> "NOT (" + left + ")";
        case 1, 2 -> "(" + left + " OR " + condition(refs, depth - 1, subqueries) + ")";
        default -> "(" + left + " AND " + condition(refs, depth - 1, subqueries) + ")";
      };
    }
    return subqueries > 0 && random.nextBoolean() ? subqueryTest(refs, subqueries - 1) : test(refs);
  }

  /** An equality between a column of each list, or any test if no two are comparable. */
  String link(List<Ref> left, List<Ref> right) {
    Ref first = pick(left);
    List<Ref> partners = ofFamily(right, first.type.family);
    String operator =
        random.nextInt(4) > 0 ? "=" : pick(List.of("<", "<>", "IS NOT DISTINCT FROM"));
    return partners.isEmpty()
        ? link(left, right)
        : first.sql + " " + operator + " " + pick(partners).sql;
  }

  String number(List<Ref> refs) {
    List<Ref> numbers = ofFamily(refs, Family.NUMBER);
    String column = pick(numbers).sql;
    return switch (random.nextInt(12)) {
      case 6 -> call(List.of("FLOOR(%s)", "CEIL(%s)", "ROUND(%s * 0.75, 0)", "SIGN(%s)"), column);
      case 7 -> "LENGTH(" + text(refs) + ")";
      case 0 -> "(" + column + " + " + pick(numbers).sql + ")";
      case 1 -> "(" + column + " * 2 - 1)";
      case 2 -> "COALESCE(" + column + ", " + pick(numbers).sql + ", 1)";
      case 3 -> "CASE WHEN " + test(refs) + " THEN " + column + " ELSE -1 END";
      case 4 -> "ABS(" + column + ")";
      case 5 -> "NULLIF(" + column + ", 1)";
      default -> column;
    };
  }

  private String text(List<Ref> refs) {
    List<Ref> words = refs.stream().filter(ref -> ref.type == ValueType.VARCHAR).toList();
    return call(TEXT_FUNCTIONS, pick(words).sql);
  }

  private String call(List<String> functions, String argument) {
    return pick(functions).formatted(argument);
  }

  /** A subquery that gives one number. */
  String scalar(List<Ref> outer, int subqueries) {
    List<Ref> inner = new ArrayList<>();
    String from = innerFrom(outer, inner);
    return "(SELECT " + aggregate(inner) + " FROM " + from + where(outer, inner, subqueries) + ")";
  }

  String aggregate(List<Ref> refs) {
    return switch (random.nextInt(7)) {
      case 0, 1 -> "COUNT(*)";
      case 2 -> "COUNT(" + pick(List.of("", "DISTINCT ")) + pick(refs).sql + ")";
      case 3 -> "COALESCE(SUM(" + number(refs) + "), 0) + 1";
      default -> pick(List.of("SUM", "MIN", "MAX")) + "(" + number(refs) + ")";
    };
  }

  String subqueryTest(List<Ref> outer, int subqueries) {
    if (random.nextInt(4) == 0) {
      return number(outer) + " " + pick(COMPARISONS) + " " + scalar(outer, subqueries);
    }
    List<Ref> inner = new ArrayList<>();
    String from = " FROM " + innerFrom(outer, inner) + where(outer, inner, subqueries);
    String item = number(inner);
    String query = switch (random.nextInt(7)) {
      case 0 -> "(SELECT " + aggregate(inner) + from + " GROUP BY " + pick(inner).sql + ")";
      case 1 -> "(SELECT " + aggregate(inner) + from + " HAVING COUNT(*) < 3)";
      case 2 -> "(SELECT " + item + from + " UNION ALL SELECT " + scalar(outer, 0) + ")";
      case 3 -> "(SELECT " + item + " + " + number(outer) + from + ")";
      default -> "(SELECT " + item + from + ")";
    };
    String not = pick(List.of("", "NOT "));
    return switch (random.nextInt(5)) {
      case 0, 1 -> not + "EXISTS " + query;
      case 2, 3 -> number(outer) + " " + not + "IN " + query;
      default ->
        number(outer) + " " + pick(COMPARISONS) + pick(List.of(" ANY", " ALL")) + " " + query;
    };
  }

  private String innerFrom(List<Ref> outer, List<Ref> inner) {
    String first = addTable(inner);
    if (random.nextInt(4) > 0) {
      return first;
    }
    List<Ref> added = new ArrayList<>();
    String join = first + pick(List.of(" JOIN ", " LEFT JOIN ", " RIGHT JOIN ")) + addTable(added);
    String on = link(inner, added) + (random.nextBoolean() ? " AND " + link(added, outer) : "");
    inner.addAll(added);
    return join + " ON " + on;
  }

  private String where(List<Ref> outer, List<Ref> inner, int subqueries) {
    List<Ref> both = new ArrayList<>(inner);
    both.addAll(outer);
    return switch (random.nextInt(6)) {
      case 0 -> "";
      case 1 -> " WHERE " + condition(inner, 1, subqueries);
      case 2 -> " WHERE " + link(inner, outer);
      case 3 -> " WHERE " + link(inner, outer) + " OR " + test(both);
      case 4 -> " WHERE " + condition(both, 1, subqueries);
      default -> " WHERE " + link(inner, outer) + " AND " + condition(inner, 1, subqueries);
    };
  }

  private String test(List<Ref> refs) {
    // The key's columns come first, and are favoured.
    Ref ref = refs.get(Math.min(random.nextInt(refs.size()), random.nextInt(refs.size())));
    String not = random.nextInt(4) == 0 ? " NOT" : "";
    return switch (random.nextInt(13)) {
      case 0 -> ref.sql + " IS" + not + " NULL";
      case 1 -> ref.sql + not + " BETWEEN " + value(ref) + " AND " + value(ref);
      case 2 -> ref.sql + not + " IN " + list(1 + random.nextInt(4), i -> value(ref));
      case 3 -> pick(ofFamily(refs, Family.TEXT)).sql + not + " LIKE " + mark(pick(PATTERNS));
      case 4 -> rowTest(refs, not);
      case 5 -> number(refs) + " " + pick(COMPARISONS) + " " + mark(random.nextInt(4));
      case 6 -> link(refs, refs);
      case 8 ->
        text(refs) + " " + pick(COMPARISONS) + " " + mark(pick(List.of("A", "AB", "b", "bb")));
      case 7 -> value(ref) + " " + pick(COMPARISONS) + " " + ref.sql;
      default -> ref.sql + " " + pick(COMPARISONS) + " " + value(ref);
    };
  }

  private String rowTest(List<Ref> refs, String not) {
    int start = random.nextInt(2);
    List<Ref> row = refs.subList(start, start + 2 + random.nextInt(2));
    String columns = list(row.size(), i -> row.get(i).sql);
    List<String> rows = new ArrayList<>();
    List<String> equalities = new ArrayList<>();
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      List<String> values = row.stream().map(this::value).toList();
      rows.add(list(row.size(), values::get));
      equalities.add(
          list(row.size(), i -> row.get(i).sql + " = " + values.get(i)).replace(",", " AND"));
    }
    // H2 can fail on row values that are tested for equality, so it is given single ones.
    String operator = pick(COMPARISONS);
    if (random.nextInt(3) == 0) {
      return "{%s%s IN %s|%s (%s)}"
          .formatted(
              columns, not, list(rows.size(), rows::get), not, String.join(" OR ", equalities));
    }
    String test = columns + " " + operator + " " + rows.get(0);
    return operator.equals("=") ? "{" + test + "|" + equalities.get(0) + "}" : test;
  }

  /** A value that can be compared with the column, though perhaps not of its type. */
  private String value(Ref ref) {
    List<ValueType> types = List.of(ValueType.values()).stream()
        .filter(type -> type.family == ref.type.family)
        .toList();
    ValueType type = random.nextInt(3) == 0 ? pick(types) : ref.type;
    return mark(random.nextInt(30) == 0 ? null : type.next(random));
  }

  private String mark(Object value) {
    values.add(value);
    return "#" + (values.size() - 1) + "#";
  }

  private static String list(int size, IntFunction<String> item) {
    return IntStream.range(0, size).mapToObj(item).collect(Collectors.joining(", ", "(", ")"));
  }

  private static List<Ref> ofFamily(List<Ref> refs, Family family) {
    return refs.stream().filter(ref -> ref.type.family == family).toList();
  }
}
