package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.planner.expr.Exprs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A plan for some parts of a {@link JoinGraph}, and the graph's number for each of its columns. */
record Joined(Plan plan, List<Integer> columns) {
  static Joined of(JoinGraph.Part part, Plan plan) {
    return new Joined(plan, Plans.range(part.start(), part.end()));
  }

  /** The join has its whole condition as the residual. */
  Joined join(JoinType type, Joined right, List<Expr> on) {
    List<Integer> pair = Plans.both(columns, right.columns);
    Plan join = new Plan.Join(
        type, plan, right.plan, List.of(), on.isEmpty() ? null : Exprs.and(local(on, pair)));
    return new Joined(join, type == JoinType.SEMI || type == JoinType.ANTI ? columns : pair);
  }

  Joined filter(List<Expr> conjuncts) {
    return new Joined(FilterPushdown.place(plan, local(conjuncts, columns)), columns);
  }

  Plan pick(List<Integer> wanted) {
    return Plans.pick(plan, Lists.map(wanted, places(columns)::get));
  }

  private static List<Expr> local(List<Expr> terms, List<Integer> columns) {
    Map<Integer, Integer> places = terms.isEmpty() ? Map.of() : places(columns);
    return Lists.map(
        terms, term -> Exprs.renumber(term, column -> Objects.requireNonNull(places.get(column))));
  }

  private static Map<Integer, Integer> places(List<Integer> columns) {
    Map<Integer, Integer> places = new HashMap<>();
    columns.forEach(column -> places.put(column, places.size()));
    return places;
  }
}
