package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;

/**
 * Lifts a projection that only the driver can compute above the sort and the limit over it, so that
 * the store runs those and returns few rows.
 */
final class LateProjection {
  private LateProjection() {}

  static Plan apply(Plan original) {
    Plan plan = Plans.mapInputs(original, LateProjection::apply);
    if (!(plan instanceof Plan.Unary unary)
        || !(unary.input() instanceof Plan.Project below)
        || below.expressions().stream().allMatch(Expr::portable)) {
      return plan;
    } else if (plan instanceof Plan.Limit) {
      return new Plan.Project(Plans.mapInputs(plan, input -> below.input()), below.expressions());
    }
    return plan instanceof Plan.Sort sort ? aboveSort(sort, below) : plan;
  }

  private static Plan aboveSort(Plan.Sort sort, Plan.Project below) {
    List<Expr> columns = new ArrayList<>(Exprs.fields(below.input().types()));
    List<Plan.SortKey> keys = new ArrayList<>();
    for (Plan.SortKey key : sort.keys()) {
      Expr value = below.expressions().get(key.field());
      if (!value.portable()) {
        return sort;
      } else if (!columns.contains(value)) {
        columns.add(value);
      }
      keys.add(new Plan.SortKey(columns.indexOf(value), key.descending(), key.nullsFirst()));
    }
    return new Plan.Project(
        new Plan.Sort(Plans.project(below.input(), columns), keys), below.expressions());
  }
}
