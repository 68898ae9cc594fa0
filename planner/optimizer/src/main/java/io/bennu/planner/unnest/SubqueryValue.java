package io.bennu.planner.unnest;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a subquery that has one value throughout an execution, until a parameter takes its
 * place. It is equal only to itself, so comparing expressions never walks its plan.
 */
public final class SubqueryValue implements Expr.RowFunction {
  private final Plan plan;

  private SubqueryValue(Plan plan) {
    this.plan = plan;
  }

  /** Empty if the subquery, which has one column, reads a query around it. */
  public static Optional<Expr> of(Plan subquery) {
    if (Outer.isAnyReadBy(subquery) || !Outer.roundsReadBy(subquery).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(over(Unnester.oneRow(subquery)));
  }

  /** The value of a {@link #plan}. */
  public static Expr over(Plan row) {
    return new Expr.External(
        "SUBQUERY", new SubqueryValue(row), List.of(), row.types().get(0));
  }

  /** Has one row and one column. */
  public Plan plan() {
    return plan;
  }

  @Override
  public Object apply(@Nullable Object[] arguments) {
    throw new IllegalStateException("a subquery was not turned into a parameter");
  }
}
