package io.bennu.planner.unnest;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.WorkTable;
import io.bennu.planner.expr.Exprs;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The row of one enclosing query, as its subqueries read it until they become joins. */
final class Outer {
  private record Column(Outer row, int field) implements Exprs.Varying {
    @Override
    public Object apply(@Nullable Object[] arguments) {
      throw new IllegalStateException("a subquery was not turned into a join");
    }
  }

  /** An expression over this row, in the form that a subquery holds it. */
  Expr fromInside(Expr expr) {
    return Exprs.mapFields(
        expr,
        field ->
            new Expr.External("OUTER", new Column(this, field.index()), List.of(), field.type()));
  }

  /** Puts fields in the place of this row's columns. */
  Expr bind(Expr expr, IntUnaryOperator place) {
    int field = fieldOf(expr);
    return field >= 0
        ? new Expr.Field(place.applyAsInt(field), expr.type())
        : expr.mapOperands(operand -> bind(operand, place));
  }

  /** A subquery's expression, over this row's {@code width} columns and then the subquery's own. */
  Expr bindAfter(int width, Expr expr) {
    return bind(Exprs.renumber(expr, field -> field + width), field -> field);
  }

  /** Whether the plan reads the row of any enclosing query. */
  static boolean isAnyReadBy(Plan plan) {
    return plan.expressions().stream().anyMatch(expr -> Exprs.calls(expr, Column.class))
        || plan.inputs().stream().anyMatch(Outer::isAnyReadBy);
  }

  /** The ids of the recursions around the plan whose rounds it reads. */
  static Set<Integer> roundsReadBy(Plan plan) {
    Set<Integer> ids = new HashSet<>();
    plan.inputs().forEach(input -> ids.addAll(roundsReadBy(input)));
    if (plan instanceof WorkTable round) {
      ids.add(round.id());
    } else if (plan instanceof Recursive recursive) {
      ids.remove(recursive.id());
    }
    return ids;
  }

  boolean isReadBy(Expr expr) {
    return fieldOf(expr) >= 0 || expr.operands().stream().anyMatch(this::isReadBy);
  }

  boolean isReadBy(Plan plan) {
    return !readBy(plan).isEmpty();
  }

  /** The columns of this row that the plan reads. */
  BitSet readBy(Plan plan) {
    BitSet fields = new BitSet();
    plan.expressions().forEach(expr -> collect(expr, fields));
    plan.inputs().forEach(input -> fields.or(readBy(input)));
    return fields;
  }

  private void collect(Expr expr, BitSet fields) {
    if (fieldOf(expr) >= 0) {
      fields.set(fieldOf(expr));
    }
    expr.operands().forEach(operand -> collect(operand, fields));
  }

  private int fieldOf(Expr expr) {
    return expr instanceof Expr.External external
            && external.function() instanceof Column column
            && column.row.equals(this)
        ? column.field
        : -1;
  }
}
