package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.planner.expr.Exprs;
import java.util.List;

/** Folds each projection into the projection or grouping above it, if nothing is computed twice. */
final class ProjectMerging {
  private ProjectMerging() {}

  static Plan apply(Plan original) {
    Plan plan = Plans.mapInputs(original, ProjectMerging::apply);
    if ((plan instanceof Plan.Project || plan instanceof Plan.Aggregate)
        && plan.inputs().get(0) instanceof Plan.Project below
        && Exprs.canSubstitute(plan.expressions(), below.expressions())) {
      plan = Plans.copy(plan, input -> below.input(), expr -> inline(expr, below.expressions()));
    }
    return plan instanceof Plan.Project project
        ? Plans.project(project.input(), project.expressions())
        : plan;
  }

  private static Expr inline(Expr expr, List<Expr> sources) {
    return expr instanceof Expr.Field field
        ? sources.get(field.index())
        : Exprs.substitute(expr, sources);
  }
}
