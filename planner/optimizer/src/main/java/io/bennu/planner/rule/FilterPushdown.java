package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WorkTable;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Moves conditions as far down as they can go: into joins, and at last onto scans. */
final class FilterPushdown implements Plan.Visitor<Plan> {
  private final List<Expr> conjuncts;

  private FilterPushdown(List<Expr> conjuncts) {
    this.conjuncts = conjuncts;
  }

  static Plan apply(Plan plan) {
    return push(plan, List.of());
  }

  /** The rows of the plan that meet the conjuncts, all of which are stable. */
  static Plan push(Plan plan, List<Expr> conjuncts) {
    return plan.accept(new FilterPushdown(conjuncts));
  }

  /** A filter, split so that the store can run as much of it as possible. */
  static Plan place(Plan input, List<Expr> conjuncts) {
    List<Expr> inStore = new ArrayList<>();
    List<Expr> inDriver = new ArrayList<>();
    for (Expr conjunct : conjuncts) {
      // A conjunct that can fail stays behind those that may guard it.
      boolean early = inDriver.isEmpty() ? conjunct.portable() : Conditions.isPlainTest(conjunct);
      (early ? inStore : inDriver).add(conjunct);
    }
    return Plans.filter(Plans.filter(input, inStore), inDriver);
  }

  @Override
  public Plan scan(Plan.Scan scan) {
    return place(scan, conjuncts);
  }

  @Override
  public Plan rows(Plan.Rows rows) {
    return place(rows, conjuncts);
  }

  @Override
  public Plan filter(Plan.Filter filter) {
    List<Expr> all = Lists.concat(Conditions.conjuncts(filter.condition()), conjuncts);
    return place(
        push(filter.input(), Lists.filter(all, Exprs::isStable)),
        Lists.filter(all, conjunct -> !Exprs.isStable(conjunct)));
  }

  @Override
  public Plan project(Plan.Project project) {
    return through(project, project.expressions(), conjunct -> true);
  }

  @Override
  public Plan aggregate(Plan.Aggregate aggregate) {
    int keys = aggregate.keys().size();
    return through(
        aggregate,
        aggregate.keys(),
        conjunct -> keys > 0 && Conditions.readsOnly(conjunct, 0, keys));
  }

  @Override
  public Plan sort(Plan.Sort sort) {
    return Plans.mapInputs(sort, input -> input.accept(this));
  }

  @Override
  public Plan limit(Plan.Limit limit) {
    return stop(limit);
  }

  @Override
  public Plan join(Plan.Join join) {
    return JoinFilters.push(join, conjuncts);
  }

  @Override
  public Plan concat(Plan.Concat concat) {
    return Plans.mapInputs(concat, input -> input.accept(this));
  }

  @Override
  public Plan window(Window window) {
    List<Expr> fields = Exprs.fields(window.types());
    return through(window, fields, reads(field -> window.partition().contains(fields.get(field))));
  }

  @Override
  public Plan expand(Expand expand) {
    List<Expr> first = expand.projections().get(0);
    return through(
        expand,
        first,
        reads(field -> Lists.all(
            expand.projections(), projection -> projection.get(field).equals(first.get(field)))));
  }

  @Override
  public Plan unnest(Unnest unnest) {
    List<Expr> fields = Exprs.fields(unnest.input().types());
    return through(unnest, fields, reads(field -> field < fields.size()));
  }

  @Override
  public Plan recursive(Recursive recursive) {
    return stop(recursive);
  }

  @Override
  public Plan workTable(WorkTable workTable) {
    return stop(workTable);
  }

  /** Keeps the conjuncts above a node. */
  private Plan stop(Plan node) {
    return place(Plans.mapInputs(node, FilterPushdown::apply), conjuncts);
  }

  private static Predicate<Expr> reads(IntPredicate allowed) {
    return conjunct -> Conditions.reads(conjunct, allowed);
  }

  /** Passes conjuncts through a node whose first columns are the given expressions. */
  private Plan through(Plan node, List<Expr> sources, Predicate<Expr> movable) {
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr conjunct : conjuncts) {
      boolean guarded = !above.isEmpty() && !Conditions.isPlainTest(conjunct);
      if (!guarded && movable.test(conjunct) && Exprs.canSubstitute(List.of(conjunct), sources)) {
        below.addAll(Conditions.conjuncts(Exprs.substitute(conjunct, sources)));
      } else {
        above.add(conjunct);
      }
    }
    return place(Plans.mapInputs(node, input -> push(input, below)), above);
  }
}
