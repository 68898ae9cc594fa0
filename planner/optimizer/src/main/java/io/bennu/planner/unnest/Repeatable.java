package io.bennu.planner.unnest;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.rule.Plans;
import java.util.ArrayList;
import java.util.List;

/** Unnesting may run a plan more than once, and each run must give the same rows. */
final class Repeatable {
  private Repeatable() {}

  /** The plan with a full order under each limit, so that no tie decides which rows pass. */
  static Plan of(Plan original) {
    Plan plan = Plans.mapInputs(original, Repeatable::of);
    if (!(plan instanceof Plan.Limit limit) || inKeyOrder(limit.input())) {
      return plan;
    }
    Plan.Sort sort =
        limit.input() instanceof Plan.Sort given ? given : new Plan.Sort(limit.input(), List.of());
    List<Plan.SortKey> keys = new ArrayList<>(sort.keys());
    for (int field = 0; field < sort.types().size(); field++) {
      int column = field;
      if (sort.keys().stream().noneMatch(key -> key.field() == column)) {
        keys.add(new Plan.SortKey(field, false, true));
      }
    }
    return new Plan.Limit(new Plan.Sort(sort.input(), keys), limit.offset(), limit.fetch());
  }

  static void require(Plan plan) {
    if (!plan.expressions().stream().allMatch(Exprs::isStable)) {
      throw SqlError.UNSUPPORTED.with(
          "This subquery is not supported over rows that depend on RAND(). Write it as a join.");
    }
    plan.inputs().forEach(Repeatable::require);
  }

  private static boolean inKeyOrder(Plan plan) {
    return (plan instanceof Plan.Project || plan instanceof Plan.Filter)
        ? inKeyOrder(plan.inputs().get(0))
        : plan.inputs().isEmpty();
  }
}
