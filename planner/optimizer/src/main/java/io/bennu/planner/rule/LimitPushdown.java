package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a limit, and the sort under it, on the left of LEFT joins and in each branch of a union.
 * The first rows of the result can only come from the first rows there.
 */
final class LimitPushdown {
  private final Expr count;

  private LimitPushdown(Expr count) {
    this.count = count;
  }

  static Plan apply(Plan original) {
    Plan plan = Plans.mapInputs(original, LimitPushdown::apply);
    Expr count = plan instanceof Plan.Limit limit ? rowsTaken(limit) : null;
    if (count == null) {
      return plan;
    }
    LimitPushdown pushdown = new LimitPushdown(count);
    return Plans.mapInputs(
        plan,
        input -> input instanceof Plan.Sort sort
            ? Plans.mapInputs(sort, rows -> pushdown.within(rows, sort.keys()).orElse(rows))
            : pushdown.within(input, List.of()).orElse(input));
  }

  /** Null unless the count can be had without the risk of an overflow. */
  private static @Nullable Expr rowsTaken(Plan.Limit limit) {
    Expr offset = limit.offset();
    Expr fetch = limit.fetch();
    if (fetch == null || offset == null) {
      return fetch != null && Exprs.isStable(fetch) ? fetch : null;
    }
    return Constants.literal(Exprs.call(Operator.ADD, DataType.BIGINT, offset, fetch))
        .orElse(null);
  }

  /** The plan with the limit somewhere inside it, if it can go there. */
  private Optional<Plan> within(Plan plan, List<SortKey> keys) {
    if (plan instanceof Plan.Project project) {
      return Plans.orderBelow(project, keys)
          .flatMap(below -> within(project.input(), below))
          .map(input -> project.withInputs(List.of(input)));
    } else if (plan instanceof Plan.Concat && !keys.isEmpty()) {
      return Optional.of(Plans.mapInputs(plan, input -> limited(input, keys)));
    } else if (plan instanceof Plan.Join join && join.type() == JoinType.LEFT) {
      int width = join.left().types().size();
      if (keys.stream().allMatch(key -> key.field() < width)) {
        return Optional.of(join.withInputs(List.of(limited(join.left(), keys), join.right())));
      }
    }
    return Optional.empty();
  }

  private Plan limited(Plan plan, List<SortKey> keys) {
    return within(plan, keys)
        .orElseGet(
            () -> new Plan.Limit(keys.isEmpty() ? plan : new Plan.Sort(plan, keys), null, count));
  }
}
