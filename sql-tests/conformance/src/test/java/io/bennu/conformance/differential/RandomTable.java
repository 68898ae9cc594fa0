package io.bennu.conformance.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** A table with a random key, whose parts may be descending or NULL, and perhaps salted. */
final class RandomTable {
  record Column(String name, ValueType type, boolean nullable, boolean descending) {}

  final String name;
  final List<Column> key = new ArrayList<>();
  final List<Column> columns = new ArrayList<>();
  private final int saltBuckets;

  RandomTable(String name, Random random) {
    this.name = name;
    this.saltBuckets = random.nextInt(3) == 0 ? 1 + random.nextInt(4) : 0;
    int parts = 1 + random.nextInt(3);
    for (int i = 0; i < parts; i++) {
      ValueType type = random.nextInt(3) == 0 ? ValueType.VARCHAR : anyType(random);
      boolean nullable = parts > 1 && type.nullableInKey() && random.nextBoolean();
      key.add(new Column("K" + i, type, nullable, random.nextInt(3) == 0));
    }
    columns.addAll(key);
    for (ValueType type :
        List.of(ValueType.INTEGER, ValueType.VARCHAR, anyType(random), anyType(random))) {
      columns.add(new Column("V" + columns.size(), type, true, false));
    }
  }

  String createInBennu() {
    List<String> parts = new ArrayList<>();
    for (Column column : columns) {
      String family = key.contains(column) ? "" : "F" + parts.size() % 2 + ".";
      parts.add(
          family + column.name + " " + column.type.sql + (column.nullable ? "" : " NOT NULL"));
    }
    String keyParts = key.stream()
        .map(c -> c.name + (c.descending ? " DESC" : ""))
        .collect(Collectors.joining(", "));
    return "CREATE TABLE %s (%s CONSTRAINT pk PRIMARY KEY (%s)) SALT_BUCKETS=%d"
        .formatted(name, String.join(", ", parts), keyParts, saltBuckets);
  }

  /** Two indexes of any kind, named as the table with _I0 and _I1. H2 gets none. */
  String[] createIndexes(Random random) {
    return new String[] {createIndex(0, random), createIndex(1, random)};
  }

  private String createIndex(int number, Random random) {
    List<Column> shuffled = new ArrayList<>(columns);
    Collections.shuffle(shuffled, random);
    int count = 1 + random.nextInt(2);
    String parts = shuffled.subList(0, count).stream()
        .map(c -> (c.type == ValueType.VARCHAR && random.nextInt(3) == 0 ? "UPPER(%s)" : "%s")
                .formatted(c.name)
            + (random.nextInt(3) == 0 ? " DESC" : ""))
        .collect(Collectors.joining(", "));
    String kind = List.of("", "", "LOCAL ", "UNCOVERED ").get(random.nextInt(4));
    String included = shuffled.subList(count, columns.size()).stream()
        .filter(c -> !key.contains(c) && !kind.equals("UNCOVERED ") && random.nextInt(3) > 0)
        .map(Column::name)
        .collect(Collectors.joining(", "));
    String filter = kind.isEmpty() && random.nextInt(3) == 0
        ? " WHERE " + columns.get(key.size()).name
            + (random.nextBoolean() ? " > 0" : " IS NOT NULL")
        : "";
    return "CREATE %sINDEX %s_I%d ON %s (%s)%s%s"
        .formatted(
            kind,
            name,
            number,
            name,
            parts,
            included.isEmpty() ? "" : " INCLUDE (" + included + ")",
            filter);
  }

  String createInH2() {
    return columns.stream()
        .map(column -> column.name + " " + column.type.h2Sql())
        .collect(Collectors.joining(", ", "CREATE TABLE " + name + " (", ")"));
  }

  /** An INSERT of at least one row, and of no more than the given number. */
  String insert(Random random, int most) {
    Set<List<String>> keys = new HashSet<>();
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < most || rows.isEmpty(); i++) {
      List<String> row = new ArrayList<>();
      for (Column column : columns) {
        boolean missing = column.nullable && random.nextInt(5) == 0;
        row.add(ValueType.literal(missing ? null : column.type.next(random)));
      }
      List<String> rowKey = row.subList(0, key.size());
      if (!rowKey.stream().allMatch("null"::equals) && keys.add(rowKey)) {
        rows.add("(" + String.join(", ", row) + ")");
      }
    }
    return "INSERT INTO " + name + " VALUES " + String.join(", ", rows);
  }

  private static ValueType anyType(Random random) {
    List<ValueType> types = List.of(ValueType.values());
    return types.get(random.nextInt(types.size()));
  }
}
