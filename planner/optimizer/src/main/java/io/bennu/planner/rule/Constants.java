package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expr;
import io.bennu.exec.Scalar;
import java.util.Optional;

/** Works out values while a statement is planned. */
final class Constants {
  private Constants() {}

  /** Works out each call on literals, such as {@code TO_DATE('2024-01-01')}. */
  static Expr fold(Expr original) {
    if (original instanceof Expr.Field || original instanceof Expr.Parameter) {
      return original;
    }
    Expr expr = original.mapOperands(Constants::fold);
    return Lists.all(expr.operands(), Expr.Literal.class::isInstance)
        ? literal(expr).map(Expr.class::cast).orElse(expr)
        : expr;
  }

  /** Empty unless the expression has one value in every run. */
  static Optional<Expr.Literal> literal(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      return Optional.of(literal);
    } else if (!expr.scalar() || !expr.portable() || hasParameter(expr)) {
      return Optional.empty();
    }
    try {
      return Optional.of(new Expr.Literal(Scalar.of(expr).evaluate(new Object[0]), expr.type()));
    } catch (BennuException e) {
      return Optional.empty(); // It must fail only if a row reaches it.
    }
  }

  static boolean isTrue(Expr condition) {
    return literal(condition)
        .filter(truth -> Boolean.TRUE.equals(truth.value()))
        .isPresent();
  }

  static boolean hasParameter(Expr expr) {
    return expr instanceof Expr.Parameter || Lists.any(expr.operands(), Constants::hasParameter);
  }
}
