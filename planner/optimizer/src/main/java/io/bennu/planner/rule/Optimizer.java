package io.bennu.planner.rule;

import io.bennu.parser.Hints;
import io.bennu.planner.PlanningContext;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.Values;
import io.bennu.planner.expr.Exprs;
import java.util.function.ToLongFunction;

/** Runs the passes over a plan whose joins have their whole condition as the residual. */
public final class Optimizer {
  private Optimizer() {}

  /** The row counts are asked for only if the plan has a join. */
  public static Plan optimize(Plan plan, PlanningContext context, Hints hints) {
    Plan folded = Plans.mapExpressions(ProjectMerging.apply(plan), Optimizer::foldCasts);
    Plan pushed = FilterPushdown.apply(folded, new Estimates(context::estimateRows));
    Plan ordered = ScanOrder.apply(pushed, true);
    return ProjectMerging.apply(LateProjection.apply(ColumnPruning.apply(ordered)));
  }

  /** Works out each cast of a literal, such as {@code TO_DATE('2024-01-01')}. */
  private static Expr foldCasts(Expr original) {
    Expr expr = Exprs.mapOperands(original, Optimizer::foldCasts);
    if (!Exprs.is(expr, Operator.CAST)
        || !(expr.operands().get(0) instanceof Expr.Literal literal)) {
      return expr;
    }
    try {
      Object value = literal.value();
      return new Expr.Literal(value == null ? null : Values.cast(expr.type(), value), expr.type());
    } catch (BennuException e) {
      return expr; // It must fail only if a row reaches it.
    }
  }
}
