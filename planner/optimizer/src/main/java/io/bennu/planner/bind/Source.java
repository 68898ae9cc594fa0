package io.bennu.planner.bind;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableName;
import io.bennu.api.plan.Plan;
import io.bennu.planner.schema.Relation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A relation as Calcite sees it: one flat list of fields. A column that its name alone does not
 * find has its family in its field's name.
 */
final class Source {
  private static final char FAMILY_END = '\0';

  private final Relation relation;
  private final Map<String, List<Column>> byName;

  Source(Relation relation) {
    this.relation = relation;
    this.byName = relation.columns().stream().collect(Collectors.groupingBy(Column::name));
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

  List<String> fieldNames() {
    return columns().stream().map(this::fieldName).toList();
  }

  Plan scan() {
    return relation.plan();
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

  /** As {@link Relation#find}, but without searching a wide table for most names. */
  Optional<Column> find(String family, String name) {
    List<Column> named = byName.getOrDefault(name, List.of());
    return family.isEmpty() && named.size() > 1
        ? relation.find(family, name)
        : named.stream()
            .filter(c -> family.isEmpty() || c.family().equals(family))
            .findFirst();
  }

  String fieldName(Column column) {
    boolean plain = byName.getOrDefault(column.name(), List.of()).size() == 1
        || column.isKey()
        || column.family().equals(relation.defaultFamily());
    return plain ? column.name() : column.family() + FAMILY_END + column.name();
  }
}
