package io.bennu.api.catalog;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import java.util.List;

/**
 * A {@link RowExpression} as DDL gives it, when its columns may have no ids yet.
 *
 * @param expr each field's index is a place in {@code columns}, and its type is that column's
 * @param columns by their names in the table or view; it need not use all of them
 * @param mentions also by place in {@code columns}
 */
public record ExpressionDefinition(
    String sql, Expr expr, List<Ddl.ColumnName> columns, List<RowExpression.Mention> mentions) {
  /** With a text that stays as it is. */
  public ExpressionDefinition(String sql, Expr expr, List<Ddl.ColumnName> columns) {
    this(sql, expr, columns, List.of());
  }

  /** One column. */
  public static ExpressionDefinition of(Ddl.ColumnName column, DataType type, String sql) {
    return new ExpressionDefinition(
        sql,
        new Expr.Field(0, type),
        List.of(column),
        List.of(new RowExpression.Mention(0, sql.length(), 0)));
  }
}
