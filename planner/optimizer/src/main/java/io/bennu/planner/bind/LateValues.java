package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** ORDER BY and LIMIT, with the volatile select items worked out after them. */
final class LateValues {
  private LateValues() {}

  /**
   * Applies {@code cut}, which sorts by the keys and limits. So a sequence numbers the rows in
   * their final order, and gives no number to a row that is dropped.
   */
  static Plan after(Plan input, List<Plan.SortKey> keys, UnaryOperator<Plan> cut) {
    if (!(input instanceof Plan.Project items) || Lists.all(items.expressions(), Exprs::isStable)) {
      return cut.apply(input);
    }
    int width = items.expressions().size();
    List<Expr> early = new ArrayList<>(items.expressions());
    List<Expr> late = new ArrayList<>(Exprs.fields(items.types()));
    Set<Integer> sorted = keys.stream().map(Plan.SortKey::field).collect(Collectors.toSet());
    for (int i = 0; i < width; i++) {
      if (!sorted.contains(i) && !Exprs.isStable(early.get(i))) {
        late.set(i, Exprs.renumber(early.get(i), field -> width + field));
        early.set(i, Exprs.TRUE);
      }
    }
    early.addAll(Exprs.fields(items.input().types()));
    return new Plan.Project(cut.apply(new Plan.Project(items.input(), early)), late);
  }
}
