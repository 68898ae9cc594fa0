package io.bennu.planner.schema;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.parser.DynamicColumn;
import io.bennu.parser.Lexer;
import io.bennu.parser.SqlNames;
import io.bennu.parser.SqlText;
import io.bennu.planner.describe.ColumnText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * An item of FROM that is a table's name with one list of dynamic columns, before or after any
 * alias, and no time.
 *
 * @param end the offset in the query just after it
 */
record DynamicItem(SqlIdentifier table, List<SqlIdentifier> columns, String alias, int end) {
  static Optional<DynamicItem> of(SqlNode item, String sql) {
    List<SqlNode> parts =
        item.getKind() == SqlKind.AS ? ((SqlCall) item).getOperandList() : List.of(item);
    SqlNode rows = parts.get(0);
    List<SqlNode> listed = parts.subList(Math.min(2, parts.size()), parts.size());
    boolean beforeAlias = listed.isEmpty() && rows.getKind() == SqlKind.EXTEND;
    if (beforeAlias) {
      listed = ((SqlCall) rows).<SqlNodeList>operand(1);
      rows = ((SqlCall) rows).operand(0);
    }
    List<SqlNode> dynamic = listed.stream().filter(DynamicColumn::isOne).toList();
    if (dynamic.isEmpty() || !(rows instanceof SqlIdentifier table)) {
      return Optional.empty();
    }
    SqlIdentifier alias = parts.size() > 1 ? (SqlIdentifier) parts.get(1) : table;
    Lexer closing = new Lexer(sql, false);
    closing.resumeAt(KeptSql.end((SqlIdentifier) dynamic.get(dynamic.size() - 1)));
    closing.next();
    SqlText text = new SqlText(sql, false);
    return Optional.of(new DynamicItem(
        table,
        dynamic.stream().map(column -> DynamicColumn.of(column, text).name()).toList(),
        Lists.last(alias.names),
        Math.max(closing.end(), KeptSql.end(alias))));
  }

  /** A subquery in its place that has only these of the table's columns, and the dynamic ones. */
  String narrowed(String sql, List<Column> kept, ColumnText text) {
    Stream<String> dynamic = columns.stream()
        .filter(name -> kept.stream().noneMatch(column -> isNamed(column, name)))
        .map(name -> name.names.stream().map(SqlNames::name).collect(Collectors.joining(".")));
    return "(SELECT "
        + Stream.concat(kept.stream().map(text::name), dynamic).collect(Collectors.joining(", "))
        + " FROM " + sql.substring(KeptSql.start(table), end) + ") AS " + SqlNames.name(alias);
  }

  private static boolean isNamed(Column column, SqlIdentifier name) {
    return name.names.equals(List.of(column.name()))
        || name.names.equals(List.of(column.family(), column.name()));
  }
}
