package io.bennu.api.catalog;

import io.bennu.api.plan.Expr;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A deterministic expression over one row of a table.
 *
 * @param sql for showing only
 * @param expr portable and without parameters; each field's index is a column's id
 */
public record RowExpression(String sql, Expr expr) {
  /** The ids of the columns that it reads, ascending. */
  public List<Integer> columnIds() {
    return fields(expr).distinct().sorted().toList();
  }

  /** The same text, with what the mapper makes of each field in its place. */
  public RowExpression mapFields(Function<Expr.Field, Expr> mapper) {
    return new RowExpression(sql, map(expr, mapper));
  }

  private static Expr map(Expr expr, Function<Expr.Field, Expr> mapper) {
    return expr instanceof Expr.Field field
        ? mapper.apply(field)
        : expr.mapOperands(operand -> map(operand, mapper));
  }

  private static Stream<Integer> fields(Expr expr) {
    return expr instanceof Expr.Field field
        ? Stream.of(field.index())
        : expr.operands().stream().flatMap(RowExpression::fields);
  }
}
