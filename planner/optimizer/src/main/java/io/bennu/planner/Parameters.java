package io.bennu.planner;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import io.bennu.planner.rule.Plans;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The types of one statement's question marks, and the parameters that are derived from them. */
final class Parameters {
  private final @Nullable DataType[] types;
  private final Map<Expr, Expr> derived = new LinkedHashMap<>();

  Parameters(int count) {
    this.types = new DataType[count];
  }

  /** Notes the types of a plan's question marks, and hoists its constants that are not portable. */
  Plan collect(Plan plan) {
    return Plans.mapExpressions(plan, expr -> {
      note(expr);
      return hoist(expr);
    });
  }

  /** If the expression is a question mark, says what users are told that it stands for. */
  void expect(Expr expr, DataType type) {
    if (expr instanceof Expr.Parameter parameter
        && parameter.index() < types.length
        && types[parameter.index()] == null
        && !type.equals(Types.OPEN)) {
      types[parameter.index()] = type;
    }
  }

  void note(Expr expr) {
    expect(expr, expr.type());
    if (Exprs.is(expr, Operator.CAST) && expr.type().category() != Category.TEMPORAL) {
      // A cast says more than its parameter's type does, except that TO_DATE takes text.
      expect(expr.operands().get(0), expr.type());
    }
    expr.operands().forEach(this::note);
  }

  List<DataType> types() {
    return Arrays.stream(types)
        .map(type -> type == null ? DataType.VARCHAR : type)
        .toList();
  }

  List<Expr> derived() {
    return List.copyOf(derived.keySet());
  }

  private Expr hoist(Expr expr) {
    if (expr.portable()) {
      return expr;
    } else if (Exprs.isConstant(expr)) {
      return derived.computeIfAbsent(
          expr, key -> new Expr.Parameter(types.length + 1 + derived.size(), expr.type()));
    }
    // A branch that is not taken must raise no error, so it is not worked out beforehand.
    return Exprs.is(expr, Operator.CASE) || Exprs.is(expr, Operator.COALESCE)
        ? expr
        : Exprs.mapOperands(expr, this::hoist);
  }
}
