package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.expr.Exprs;
import java.util.List;

/** Lets a key range come of a regular expression that starts with plain text. */
final class RegexPrefix {
  private RegexPrefix() {}

  /** The condition, with each REGEXP_LIKE under its ANDs and ORs widened to a LIKE. */
  static Expr widened(Expr condition) {
    if (Exprs.is(condition, Operator.AND) || Exprs.is(condition, Operator.OR)) {
      return condition.mapOperands(RegexPrefix::widened);
    }
    if (!(condition instanceof Expr.Function call)
        || !call.name().equals("REGEXP_LIKE")
        || call.operands().size() != 2
        || call.operands().get(0).type().kind() != TypeKind.VARCHAR) {
      return condition;
    }
    Expr pattern = Constants.fold(
        new Expr.Function("LIKE_PREFIX", List.of(call.operands().get(1)), DataType.VARCHAR));
    return pattern instanceof Expr.Literal literal && "%".equals(literal.value())
        ? condition
        : Exprs.predicate(
            Operator.LIKE, call.operands().get(0), pattern, new Expr.Literal("", DataType.VARCHAR));
  }
}
