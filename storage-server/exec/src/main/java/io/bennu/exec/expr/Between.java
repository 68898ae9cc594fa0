package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lower and an upper bound on one value, tested in one pass. */
final class Between implements Condition.Factory {
  private final Expr.Call lower;
  private final Expr.Call upper;
  private final Kernel.Factory values;
  private final RowExpr least;
  private final RowExpr most;

  private Between(Expr.Call lower, Expr.Call upper) {
    this.lower = lower;
    this.upper = upper;
    this.values = Kernel.compile(lower.operands().get(0));
    this.least = RowExpr.comparand(lower.operands().get(1));
    this.most = RowExpr.comparand(upper.operands().get(1));
  }

  /** Selects the rows where both conditions are true. Null unless they are such bounds. */
  static Condition.@Nullable Factory of(Expr first, Expr second) {
    if (!(first instanceof Expr.Call one && second instanceof Expr.Call other)) {
      return null;
    }
    Expr.Call lower = isLower(one) ? one : other;
    Expr.Call upper = isLower(one) ? other : one;
    Expr tested = lower.operands().get(0);
    return isLower(lower)
            && (upper.operator() == Operator.LESS || upper.operator() == Operator.LESS_OR_EQUAL)
            && Exprs.isValue(lower.operands().get(1))
            && Exprs.isValue(upper.operands().get(1))
            && tested.equals(upper.operands().get(0))
            && tested.portable()
            && !Exprs.isConstant(tested)
        ? new Between(lower, upper)
        : null;
  }

  private static boolean isLower(Expr.Call call) {
    return call.operator() == Operator.GREATER || call.operator() == Operator.GREATER_OR_EQUAL;
  }

  @Override
  public Condition bind(Bindings bindings) {
    StoredRange above = range(lower, least.evaluate(bindings));
    StoredRange below = range(upper, most.evaluate(bindings));
    if (above instanceof StoredRange.Longs from && below instanceof StoredRange.Longs to) {
      long min = Math.max(from.min(), to.min());
      long max = Math.min(from.max(), to.max());
      if (min <= max) {
        return Selectors.inRange(values.bind(bindings), min, max, true);
      }
    } else if (above instanceof StoredRange.Slices from
        && below instanceof StoredRange.Slices to
        && from.high() == null
        && to.low() == null) {
      return Selectors.inRange(
          values.bind(bindings),
          lower.operands().get(0).type(),
          new StoredRange.Slices(from.low(), from.lowIncluded(), to.high(), to.highIncluded()),
          true);
    }
    return new Junctions.All(new Condition[] {
      Condition.compile(lower).bindLazily(bindings), Condition.compile(upper).bindLazily(bindings)
    });
  }

  private static @Nullable StoredRange range(Expr.Call test, @Nullable Object value) {
    List<Expr> operands = test.operands();
    return value == null
        ? null
        : StoredRange.of(
            operands.get(0).type(), test.operator(), value, operands.get(1).type());
  }
}
