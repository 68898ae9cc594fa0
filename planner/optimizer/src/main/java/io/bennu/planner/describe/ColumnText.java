package io.bennu.planner.describe;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.Values;
import io.bennu.parser.SqlNames;
import io.bennu.planner.schema.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes columns, and expressions over them, by the names that the columns have today. */
public final class ColumnText {
  private final Map<Integer, Column> byId = new HashMap<>();
  private final Map<String, Integer> counts = new HashMap<>();
  private final String defaultFamily;

  public ColumnText(Relation relation) {
    this(relation.columns(), relation.defaultFamily());
  }

  ColumnText(List<Column> columns, String defaultFamily) {
    this.defaultFamily = defaultFamily;
    for (Column column : columns) {
      byId.put(column.id(), column);
      counts.merge(column.name(), 1, Integer::sum);
    }
  }

  /** Empty unless the expression is just one of the columns. */
  Optional<Column> column(Expr expr) {
    return expr instanceof Expr.Field field
        ? Optional.ofNullable(byId.get(field.index()))
        : Optional.empty();
  }

  /** With its family only if that is needed to find it. */
  public String name(Column column) {
    return counts.getOrDefault(column.name(), 1) == 1 ? SqlNames.name(column.name()) : full(column);
  }

  /** With its family, unless that is the default one. */
  String full(Column column) {
    String family = column.family();
    return SqlNames.name(family.equals(defaultFamily) ? "" : family, column.name());
  }

  String sql(RowExpression expression) {
    String written = expression.sql();
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (RowExpression.Mention mention : expression.mentions()) {
      Column column = byId.get(mention.column());
      if (column != null) {
        text.append(written, copied, mention.start());
        copied = mention.end();
        // A quoted name may have touched a word, as in NOT"a".
        text.append(SqlNames.isInWord(written, mention.start() - 1) ? " " : "")
            .append(name(column))
            .append(SqlNames.isInWord(written, copied) ? " " : "");
      }
    }
    return text.append(written, copied, written.length()).toString().strip();
  }

  /** The column's DEFAULT as SQL. Empty if it has none, or is an identity. */
  static String defaultSql(Column column) {
    if (column.generator() instanceof Generator.Expression expression) {
      String sql = expression.sql().strip();
      return sql.equalsIgnoreCase("NULL") ? "" : sql;
    }
    Object value = column.defaultValue();
    if (value == null || column.generator() != null) {
      return "";
    }
    String text = Values.toText(column.type(), value);
    if (value instanceof byte[]) {
      return "X'" + text + "'";
    }
    boolean bare = value instanceof Double real
        ? Double.isFinite(real)
        : value instanceof Number || value instanceof Boolean;
    return bare ? text : SqlNames.text(text);
  }
}
