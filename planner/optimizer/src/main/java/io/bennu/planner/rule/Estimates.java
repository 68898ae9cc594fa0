package io.bennu.planner.rule;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WorkTable;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.planner.expr.Exprs;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Guesses how many rows a plan returns, from the sizes of its tables. */
final class Estimates implements Plan.Visitor<Double> {
  private static final double EQUAL_SHARE = 0.1;
  private static final double OTHER_SHARE = 0.4;
  private static final double GROUPS_PER_ROW = 0.2;

  private final ToLongFunction<TableSchema> rowCounts;
  private final Map<Long, Long> known = new HashMap<>();

  Estimates(ToLongFunction<TableSchema> rowCounts) {
    this.rowCounts = rowCounts;
  }

  double of(Plan plan) {
    return Math.max(1, plan.accept(this));
  }

  @Override
  public Double scan(Plan.Scan scan) {
    TableSchema table = scan.table();
    if (KeyPredicates.fixedParts(scan).size() == table.key().size()) {
      return 1.0;
    }
    return known.computeIfAbsent(table.id(), id -> rowCounts.applyAsLong(table))
        * share(scan.keyFilter());
  }

  @Override
  public Double rows(Plan.Rows rows) {
    return (double) rows.rows().size();
  }

  @Override
  public Double filter(Plan.Filter filter) {
    return of(filter.input()) * share(filter.condition());
  }

  @Override
  public Double project(Plan.Project project) {
    return of(project.input());
  }

  @Override
  public Double aggregate(Plan.Aggregate aggregate) {
    return aggregate.keys().isEmpty() ? 1 : of(aggregate.input()) * GROUPS_PER_ROW;
  }

  @Override
  public Double sort(Plan.Sort sort) {
    return of(sort.input());
  }

  @Override
  public Double limit(Plan.Limit limit) {
    return limit.fetch() instanceof Expr.Literal fetch && fetch.value() instanceof Long count
        ? Math.min(count.doubleValue(), of(limit.input()))
        : of(limit.input());
  }

  @Override
  public Double join(Plan.Join join) {
    double left = of(join.left());
    double right = of(join.right());
    return join.keys().isEmpty() ? left * right : Math.max(left, right);
  }

  @Override
  public Double concat(Plan.Concat concat) {
    return concat.inputs().stream().mapToDouble(this::of).sum();
  }

  @Override
  public Double window(Window node) {
    return of(node.input());
  }

  @Override
  public Double expand(Expand node) {
    return of(node.input());
  }

  @Override
  public Double unnest(Unnest node) {
    return of(node.input());
  }

  @Override
  public Double recursive(Recursive node) {
    return of(node.seed());
  }

  @Override
  public Double workTable(WorkTable node) {
    return 1.0;
  }

  private static double share(@Nullable Expr condition) {
    double share = 1;
    for (Expr term : Conditions.conjuncts(condition)) {
      share *= Exprs.is(term, Operator.EQUAL) ? EQUAL_SHARE : OTHER_SHARE;
    }
    return share;
  }
}
