package io.bennu.exec;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.exec.expr.Exprs;

/** Conditions on the primary key, which scans turn into gets, ranges and skip scans. */
public final class KeyFilters {
  private KeyFilters() {}

  /** Whether a condition on key parts has the form that {@link Plan.Scan#keyFilter} allows. */
  public static boolean accepts(Expr condition) {
    if (Exprs.isConstant(condition) || listsInArray(condition)) {
      return true;
    }
    if (!(condition instanceof Expr.Call call)) {
      return false;
    }
    return switch (call.operator()) {
      case AND, OR -> Lists.all(Exprs.flatten(call.operator(), call), KeyFilters::accepts);
      case IN, IS_NULL, IS_NOT_NULL, LIKE -> testsField(call);
      default -> call.operator().isComparison() && testsField(call);
    };
  }

  /** Whether a condition lists a field's values in an array, whose length a plan does not know. */
  public static boolean listsInArray(Expr condition) {
    return Exprs.testsFieldInArray(condition);
  }

  private static boolean testsField(Expr.Call call) {
    return call.operands().get(0) instanceof Expr.Field && Exprs.testsAgainstConstants(call);
  }
}
