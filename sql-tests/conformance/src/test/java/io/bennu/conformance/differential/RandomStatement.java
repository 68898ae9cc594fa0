package io.bennu.conformance.differential;

import io.bennu.conformance.differential.RandomExpressions.Ref;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One random statement, which can be written with literals or with parameters. */
final class RandomStatement {
  /** The kinds of statement. */
  enum Shape {
    FILTER,
    KEY_ORDER,
    GROUP,
    JOIN,
    DERIVED,
    SUBQUERY,
    ANALYTIC,
    WRITE
  }

  private static final Pattern MARK = Pattern.compile("#(\\d+)#");
  private static final Pattern CHOICE = Pattern.compile("\\{([^{}|]*)\\|([^{}]*)}");

  private static final List<String> HINTS = List.of(
      "USE_SORT_MERGE_JOIN", "USE_SORT_MERGE_JOIN", "NO_INDEX", "RANGE_SCAN", "FORWARD_SCAN");

  private final Random random;
  private final RandomExpressions make;
  private final RandomTable table;
  private final List<Ref> refs;
  private final String text;
  private boolean ordered;

  RandomStatement(Shape shape, Random random, List<RandomTable> tables) {
    this.random = random;
    this.make = new RandomExpressions(random, tables);
    this.table = make.pick(tables);
    this.refs = new ArrayList<>(RandomExpressions.refs(table, "T"));
    this.text = switch (shape) {
      case FILTER -> select(items(), from() + where(3, 0));
      case KEY_ORDER -> keyOrder();
      case GROUP -> group();
      case JOIN -> join();
      case DERIVED -> derived();
      case SUBQUERY -> subquery();
      case ANALYTIC -> analytic();
      case WRITE -> write();
    };
  }

  RandomTable table() {
    return table;
  }

  /** Whether the order of its rows is fully stated. */
  boolean ordered() {
    return ordered;
  }

  String forH2() {
    return literals(choose("$2"));
  }

  String withLiterals() {
    return literals(forBennu());
  }

  private String forBennu() {
    return choose("$1");
  }

  /** Choices may nest, and are made from the inside out. */
  private String choose(String side) {
    String chosen = text;
    while (chosen.contains("{")) {
      chosen = CHOICE.matcher(chosen).replaceAll(side);
    }
    return chosen;
  }

  private String literals(String marked) {
    return MARK.matcher(marked)
        .replaceAll(mark -> Matcher.quoteReplacement(ValueType.literal(value(mark.group(1)))));
  }

  String withParameters() {
    return MARK.matcher(forBennu()).replaceAll("?");
  }

  List<Object> parameters() {
    return MARK.matcher(forBennu()).results().map(mark -> value(mark.group(1))).toList();
  }

  private Object value(String index) {
    return make.values().get(Integer.parseInt(index));
  }

  private String from() {
    return " FROM " + table.name + " T";
  }

  private String where(int depth, int subqueries) {
    return random.nextInt(8) == 0 ? "" : " WHERE " + make.condition(refs, depth, subqueries);
  }

  private List<String> items() {
    List<String> items = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      items.add(random.nextInt(4) == 0 ? make.number(refs) : make.pick(refs).sql());
    }
    return items;
  }

  private String select(List<String> items, String rest) {
    String distinct = random.nextInt(6) == 0 ? "DISTINCT " : "";
    return "SELECT " + hint() + distinct + String.join(", ", items) + rest + order(items.size());
  }

  /**
   * Tables this small are seldom worth an index or another kind of join, unless one is asked for.
   */
  private String hint() {
    return switch (random.nextInt(6)) {
      case 0, 1, 2 -> "/*+ INDEX(%1$s %1$s_I%2$d) */ ".formatted(table.name, random.nextInt(2));
      case 3 -> "/*+ " + make.pick(HINTS) + " */ ";
      default -> "";
    };
  }

  private String analytic() {
    RandomAnalytics analytics = new RandomAnalytics(random, make, table);
    return switch (random.nextInt(10)) {
      case 0 -> analytics.recursion();
      case 1 -> over(analytics.fullJoin());
      case 2, 3 -> over(analytics.groupingSets());
      case 4, 5 -> over(analytics.setOperation());
      default -> over(analytics.window());
    };
  }

  private String order(int width) {
    ordered = random.nextBoolean();
    List<String> keys = IntStream.rangeClosed(1, width)
        .mapToObj(i -> i + make.pick(List.of("", "", " DESC", " NULLS LAST", " DESC NULLS LAST")))
        .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(keys, random);
    return ordered ? " ORDER BY " + String.join(", ", keys) + limit() : "";
  }

  private String limit() {
    return make.pick(
        List.of("", "", " LIMIT 3", " LIMIT 4 OFFSET 2", " OFFSET 1 ROWS", " LIMIT 0"));
  }

  /** An ORDER BY on a run of key parts that a scan can often, but not always, give. */
  private String keyOrder() {
    ordered = true;
    boolean reverse = random.nextBoolean();
    int start = random.nextInt(table.key.size());
    List<String> items = new ArrayList<>();
    List<String> keys = new ArrayList<>();
    for (int i = start; i < table.key.size() && (i == start || random.nextInt(4) > 0); i++) {
      boolean descending = (table.key.get(i).descending() != reverse) != (random.nextInt(10) == 0);
      items.add(refs.get(i).sql());
      keys.add(refs.get(i).sql()
          + (descending ? " DESC" : "")
          + (random.nextInt(3) == 0 ? " NULLS LAST" : ""));
    }
    String where = " WHERE " + (random.nextBoolean() ? "TRUE" : make.condition(refs, 1, 0));
    for (int i = 0; i < start && random.nextInt(5) > 0; i++) {
      where += " AND " + refs.get(i).sql() + " = "
          + ValueType.literal(refs.get(i).type().next(random));
    }
    return "SELECT " + String.join(", ", items) + from() + where + " ORDER BY "
        + String.join(", ", keys) + limit();
  }

  private String group() {
    List<String> keys = new ArrayList<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      keys.add(make.pick(refs).sql());
    }
    List<String> items = new ArrayList<>(keys);
    items.add(make.aggregate(refs));
    items.add("AVG(" + make.number(refs) + ")");
    String having = switch (random.nextInt(4)) {
      case 0 -> " HAVING " + make.aggregate(refs) + " > 1";
      case 1 -> keys.isEmpty() ? "" : " HAVING " + keys.get(0) + " IS NOT NULL AND COUNT(*) < 4";
      default -> "";
    };
    String groupBy = keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys);
    return "SELECT " + String.join(", ", items) + from() + where(1, 0) + groupBy + having
        + order(items.size());
  }

  private String join() {
    StringBuilder from = new StringBuilder(from());
    boolean commas = random.nextInt(4) == 0;
    List<String> conditions = new ArrayList<>();
    for (int i = random.nextInt(2); i >= 0; i--) {
      List<Ref> added = new ArrayList<>();
      String item = make.addTable(added);
      String on = make.link(refs, added);
      refs.addAll(added);
      Collections.shuffle(refs, random);
      on += random.nextInt(3) == 0 ? " AND " + make.condition(refs, 1, 0) : "";
      if (commas) {
        from.append(", ").append(item);
        conditions.add(on);
      } else {
        from.append(
            make.pick(List.of(" JOIN ", " LEFT JOIN ", " RIGHT JOIN ")) + item + " ON " + on);
      }
    }
    conditions.add(random.nextInt(3) == 0 ? "TRUE" : make.condition(refs, 2, 0));
    return select(items(), from + " WHERE " + String.join(" AND ", conditions));
  }

  private String derived() {
    String first =
        "SELECT " + make.number(refs) + " X, " + make.number(refs) + " Y" + from() + where(1, 0);
    List<Ref> other = new ArrayList<>();
    String otherFrom = " FROM " + make.addTable(other);
    String inner = switch (random.nextInt(3)) {
      case 0 -> first + " ORDER BY 1, 2 LIMIT 6";
      case 1 -> "SELECT X, COUNT(*) Y FROM (" + first + ") G GROUP BY X";
      default ->
        first + make.pick(List.of(" UNION", " UNION ALL")) + " SELECT " + make.number(other) + ", 2"
            + otherFrom;
    };
    return over(inner);
  }

  /** A query of a subquery that has the columns X and Y. */
  private String over(String inner) {
    String where = make.pick(List.of("X > 0", "Y = 2", "X + Y < 3", "X IS NULL OR Y > 1", "TRUE"));
    return select(
        List.of("X", make.pick(List.of("Y", "X * Y", "1"))),
        " FROM (" + inner + ") D WHERE " + where);
  }

  private String subquery() {
    List<String> items = items();
    int levels = random.nextInt(5) == 0 ? 2 : 1;
    return switch (random.nextInt(5)) {
      case 0 -> select(List.of(items.get(0), make.scalar(refs, levels - 1)), from() + where(1, 0));
      case 1 ->
        select(List.of(items.get(0), make.subqueryTest(refs, levels - 1)), from() + where(1, 0));
      default -> select(items, from() + " WHERE " + make.condition(refs, 1, levels));
    };
  }

  private String write() {
    String where = " WHERE " + make.condition(refs, 2, random.nextInt(2));
    if (random.nextInt(3) == 0) {
      return "DELETE" + from() + where + " AND " + make.condition(refs, 0, 0);
    }
    String number = table.columns.get(table.key.size()).name();
    String text = table.columns.get(table.key.size() + 1).name();
    if (random.nextInt(4) == 0) {
      return merge(number);
    }
    return "UPDATE %s T SET %s = %s, %s = %s%s"
        .formatted(
            table.name,
            number,
            make.pick(List.of("1 - " + number, "-2", "NULL", "3")),
            text,
            ValueType.literal(ValueType.VARCHAR.next(random)),
            where);
  }

  /** Matches rows by their whole key, so that none is matched twice. */
  private String merge(String number) {
    String on = table.key.stream()
        .map(part -> "T.%1$s IS NOT DISTINCT FROM S.%1$s".formatted(part.name()))
        .collect(Collectors.joining(" AND "));
    return ("MERGE INTO %1$s T USING (SELECT * FROM %1$s T WHERE %2$s) S ON (%3$s)"
            + " WHEN MATCHED AND S.%4$s = 3 THEN DELETE"
            + " WHEN MATCHED AND %5$s THEN UPDATE SET %4$s = 2 - S.%4$s")
        .formatted(table.name, make.condition(refs, 1, 0), on, number, make.condition(refs, 0, 0));
  }
}
