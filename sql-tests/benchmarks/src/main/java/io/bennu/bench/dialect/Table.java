package io.bennu.bench.dialect;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;

/** A table, and the comma-separated lists that statements about it are made of. */
public record Table(String name, List<Column> columns) {
  String each(Function<Column, String> text) {
    return columns.stream().map(text).collect(joining(", "));
  }

  String eachValue(Function<Column, String> text) {
    return columns.stream().filter(column -> !column.isKey()).map(text).collect(joining(", "));
  }

  String eachKey(Function<Column, String> text, String separator) {
    return columns.stream().filter(Column::isKey).map(text).collect(joining(separator));
  }

  String key() {
    return eachKey(Column::name, ", ");
  }

  /** What follows {@code INSERT INTO} in a statement that writes one whole row. */
  String withParameters() {
    return "%s (%s) VALUES (%s)".formatted(name, each(Column::name), each(column -> "?"));
  }
}
