package io.bennu.planner.write;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.planner.expr.Exprs;

/** Expressions that depend on which of a statement's branches a row takes. */
final class Choices {
  private Choices() {}

  static Expr either(Expr condition, Expr value, Expr otherwise) {
    return Exprs.call(Operator.CASE, value.type(), condition, value, otherwise);
  }

  /**
   * The value of a branch, which must raise no error and draw nothing in the rows that do not take
   * it.
   */
  static Expr onlyIf(Expr taken, Expr value) {
    return value instanceof Expr.Field || value instanceof Expr.Literal
        ? value
        : either(
            taken, SequenceUse.drawnOnlyIf(taken, value), new Expr.Literal(null, value.type()));
  }
}
