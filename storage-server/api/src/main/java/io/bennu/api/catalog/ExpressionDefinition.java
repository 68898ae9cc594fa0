package io.bennu.api.catalog;

import io.bennu.api.plan.Expr;
import java.util.List;

/**
 * A {@link RowExpression} as DDL gives it, when its columns may have no ids yet.
 *
 * @param expr each field's index is a place in {@code columns}, and its type is that column's
 * @param columns by their names in the table or view; it need not use all of them
 */
public record ExpressionDefinition(String sql, Expr expr, List<Ddl.ColumnName> columns) {}
