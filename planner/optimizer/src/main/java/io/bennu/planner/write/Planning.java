package io.bennu.planner.write;

import io.bennu.api.plan.Plan;
import io.bennu.planner.Parameters;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;

/** What the parts of one statement are planned with. */
public record Planning(
    PlanningContext context, Binder binder, Parameters parameters, int parameterCount) {
  /** Optimizes a bound plan whose rows leave the planner, and may draw from sequences. */
  public Plan finish(Plan plan) {
    return SequenceUse.place(parameters.optimize(SequenceUse.steadied(plan)));
  }
}
