package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableName;
import io.bennu.api.plan.Plan;
import io.bennu.planner.schema.Relation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A relation as Calcite sees it: one flat list of fields. A column that its name alone does not
 * find has its family in its field's name. Those that {@code *} leaves out follow the others, once
 * they have been asked for.
 */
final class Source {
  private static final char FAMILY_END = '\0';

  private final FromTable table;
  private final Relation relation;
  private final Map<String, Column> byName;

  /** The names that several families have. */
  private final Set<String> repeated = new HashSet<>();

  private final List<String> fieldNames;
  private final Map<String, Column> extra = new LinkedHashMap<>();
  private Consumer<List<String>> growth = fields -> {};

  Source(FromTable table) {
    this.table = table;
    this.relation = table.relation();
    this.byName = new HashMap<>(2 * relation.columns().size());
    for (Column column : relation.columns()) {
      if (byName.put(column.name(), column) != null) {
        repeated.add(column.name());
      }
    }
    this.fieldNames = Lists.map(relation.columns(), this::fieldName);
  }

  /** A field's name without its family. */
  static String label(String fieldName) {
    return fieldName.substring(fieldName.indexOf(FAMILY_END) + 1);
  }

  /** A message with the names of fields as they are written in SQL. */
  static String readable(String message) {
    return message.replace(FAMILY_END, '.');
  }

  /** The fields for a subquery's columns. A label that is repeated can then not be named. */
  static List<String> distinctFieldNames(List<String> labels) {
    Map<String, Long> counts =
        labels.stream().collect(Collectors.groupingBy(l -> l, Collectors.counting()));
    return IntStream.range(0, labels.size())
        .mapToObj(i -> (counts.getOrDefault(labels.get(i), 0L) > 1 ? "#" + i + FAMILY_END : "")
            + labels.get(i))
        .toList();
  }

  /** The listener is given the names of all fields, each time that there is one more. */
  void onGrowth(Consumer<List<String>> listener) {
    growth = listener;
  }

  /** Of the columns of {@code *}. */
  List<String> fieldNames() {
    return fieldNames;
  }

  Plan scan() {
    return table.plan(List.copyOf(extra.values()));
  }

  TableName name() {
    return relation.name();
  }

  List<Column> columns() {
    return relation.columns();
  }

  List<KeyPart> key() {
    return relation.key();
  }

  int tableCount() {
    return relation instanceof Relation.Computed computed ? computed.tableCount() : 1;
  }

  /** The field for a column, listed or not, or for a name that {@link RowFunctions} made. */
  Optional<String> field(String family, String name) {
    Optional<Column> listed = find(family, name);
    if (listed.isPresent()) {
      return Optional.of(fieldName(listed.get()));
    }
    return table.unlisted().stream()
        .filter(column -> family.isEmpty() && column.name().equals(name))
        .findFirst()
        .map(column -> added(name, column))
        .or(() -> RowFunctions.timedColumn(name)
            .flatMap(timed -> find(family, timed))
            .flatMap(column -> table
                .writeTime(column)
                .map(time -> added(RowFunctions.writeTimeOf(fieldName(column)), time))));
  }

  private String added(String field, Column column) {
    if (extra.putIfAbsent(field, column) == null) {
      growth.accept(
          Stream.concat(fieldNames().stream(), extra.keySet().stream()).toList());
    }
    return field;
  }

  /** As {@link Relation#find}, but without searching a wide table for most names. */
  private Optional<Column> find(String family, String name) {
    if (repeated.contains(name)) {
      return relation.find(family, name);
    }
    Column only = byName.get(name);
    return only != null && (family.isEmpty() || only.family().equals(family))
        ? Optional.of(only)
        : Optional.empty();
  }

  String fieldName(Column column) {
    boolean plain = repeated.isEmpty()
        || !repeated.contains(column.name())
        || column.isKey()
        || column.family().equals(relation.defaultFamily());
    return plain ? column.name() : column.family() + FAMILY_END + column.name();
  }
}
