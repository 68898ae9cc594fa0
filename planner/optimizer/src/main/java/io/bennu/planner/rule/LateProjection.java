package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;

/**
 * Lifts a projection that only the driver can compute above the sort and the limit over it. The
 * store then runs those and returns few rows, and sequences are drawn for just those rows, in their
 * order. Library functions are lifted above a top-n too, and so run for few rows.
 */
final class LateProjection {
  private LateProjection() {}

  static Plan apply(Plan original) {
    Plan plan = Plans.mapInputs(original, LateProjection::apply);
    if (plan instanceof Plan.Limit limit
        && limit.input() instanceof Plan.Sort sort
        && sort.input() instanceof Plan.Project below
        && Lists.any(below.expressions(), LateProjection::callsFunction)) {
      Plan.Project lifted = aboveSort(sort, below);
      return lifted.withInputs(List.of(limit.withInputs(lifted.inputs())));
    }
    if (!(plan instanceof Plan.Unary unary)
        || !(unary.input() instanceof Plan.Project below)
        || Lists.all(below.expressions(), Expr::portable)) {
      return plan;
    } else if (plan instanceof Plan.Limit) {
      return new Plan.Project(plan.withInputs(below.inputs()), below.expressions());
    }
    return plan instanceof Plan.Sort sort ? aboveSort(sort, below) : plan;
  }

  private static boolean callsFunction(Expr expr) {
    return expr instanceof Expr.Function
        || Lists.any(expr.operands(), LateProjection::callsFunction);
  }

  /** What is sorted by stays below the sort, and is not computed again above it. */
  private static Plan.Project aboveSort(Plan.Sort sort, Plan.Project below) {
    List<Expr> columns = new ArrayList<>(Exprs.fields(below.input().types()));
    List<Expr> above = new ArrayList<>(below.expressions());
    List<SortKey> keys = new ArrayList<>();
    for (SortKey key : sort.keys()) {
      Expr value = above.get(key.field());
      if (!(value instanceof Expr.Field)) {
        above.set(key.field(), new Expr.Field(columns.size(), value.type()));
        columns.add(value);
      }
      keys.add(Plans.moved(key, ((Expr.Field) above.get(key.field())).index()));
    }
    return new Plan.Project(new Plan.Sort(Plans.project(below.input(), columns), keys), above);
  }
}
