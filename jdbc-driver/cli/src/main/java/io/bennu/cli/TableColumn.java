package io.bennu.cli;

import java.sql.JDBCType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column of the table being loaded. A key column has no family. */
record TableColumn(@Nullable String family, String name, JDBCType type) {
  static String names(List<TableColumn> columns) {
    return String.join(", ", columns.stream().map(TableColumn::name).toList());
  }

  /** What a header may call it. */
  Stream<String> spellings() {
    return family == null ? Stream.of(name) : Stream.of(name, family + "." + name);
  }

  String sql() {
    return family == null ? quote(name) : quote(family) + "." + quote(name);
  }

  boolean isText() {
    return type == JDBCType.VARCHAR || type == JDBCType.CHAR;
  }

  boolean isBinary() {
    return type == JDBCType.VARBINARY || type == JDBCType.BINARY;
  }

  private static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }
}
