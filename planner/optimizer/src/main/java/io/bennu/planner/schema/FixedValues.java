package io.bennu.planner.schema;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.ObjectDdl.FixedColumn;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.Values;
import io.bennu.planner.expr.Exprs;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The values that a view's filter gives to columns.
 *
 * @param writable whether the filter says no more than that, and agrees with the parent's
 */
record FixedValues(List<FixedColumn> columns, boolean writable) {
  static final FixedValues NONE = new FixedValues(List.of(), true);

  private static final FixedValues READ_ONLY = new FixedValues(List.of(), false);

  private record Equality(Expr.Field field, Expr value) {}

  static FixedValues of(ExpressionDefinition filter, RowBinder rows, Relation.Stored parent) {
    Map<Expr.Field, Expr.Literal> values = new LinkedHashMap<>();
    for (Expr term : Exprs.conjuncts(filter.expr())) {
      Equality equality = equality(term).orElse(null);
      if (equality == null) {
        return READ_ONLY;
      }
      Column column = rows.column(filter, equality.field);
      Expr.Literal value = Optional.ofNullable(parent.fixed().get(column.id()))
          .or(() -> stored(equality.value, column))
          .orElse(null);
      if (value == null) {
        return READ_ONLY;
      }
      values.putIfAbsent(equality.field, value);
    }
    // Storing may have changed a value, as in id = 1.5, or two terms may disagree.
    Expr outcome = Exprs.mapFields(filter.expr(), field -> values.get(field));
    if (!Boolean.TRUE.equals(ElementPlanner.evaluate(outcome))) {
      return READ_ONLY;
    }
    return new FixedValues(
        values.entrySet().stream()
            .map(entry -> fixed(filter.columns().get(entry.getKey().index()), entry.getValue()))
            .toList(),
        true);
  }

  private static FixedColumn fixed(Ddl.ColumnName column, Expr.Literal value) {
    return new FixedColumn(column, value.value());
  }

  private static Optional<Equality> equality(Expr term) {
    List<Expr> sides = term.operands();
    if (Exprs.is(term, Operator.IS_NULL) && sides.get(0) instanceof Expr.Field field) {
      return Optional.of(new Equality(field, new Expr.Literal(null, field.type())));
    }
    for (int side = 0; side < 2 && Exprs.is(term, Operator.EQUAL); side++) {
      if (sides.get(side) instanceof Expr.Field field && sides.get(1 - side).scalar()) {
        return Optional.of(new Equality(field, sides.get(1 - side)));
      }
    }
    return Optional.empty();
  }

  /** Empty if the column cannot hold it. */
  private static Optional<Expr.Literal> stored(Expr constant, Column column) {
    Object value = ElementPlanner.evaluate(constant);
    try {
      return Optional.of(new Expr.Literal(
          value == null ? null : Values.assign(column.type(), value), column.type()));
    } catch (BennuException e) {
      return Optional.empty();
    }
  }
}
