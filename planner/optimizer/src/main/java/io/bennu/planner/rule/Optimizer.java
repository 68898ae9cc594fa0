package io.bennu.planner.rule;

import io.bennu.api.plan.Plan;
import io.bennu.parser.Hints;
import io.bennu.planner.PlanningContext;

/** Runs the passes over a plan whose joins have their whole condition as the residual. */
public final class Optimizer {
  private Optimizer() {}

  /** Statistics are asked for only if the plan has a join, or a choice between indexes. */
  public static Plan optimize(Plan plan, PlanningContext context, Hints hints) {
    Plan folded = Plans.mapExpressions(ProjectMerging.apply(plan), Constants::fold);
    Plan logical = trimmed(LimitPushdown.apply(LateProjection.apply(FilterPushdown.apply(folded))));
    Plan chosen =
        trimmed(new PlanChooser(context, hints).choose(logical, true, Double.POSITIVE_INFINITY));
    return hints.has("NO_CACHE") ? withNoCache(chosen) : chosen;
  }

  private static Plan withNoCache(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? scan.withNoCache()
        : Plans.mapInputs(plan, Optimizer::withNoCache);
  }

  private static Plan trimmed(Plan plan) {
    return ProjectMerging.apply(ColumnPruning.apply(plan));
  }
}
