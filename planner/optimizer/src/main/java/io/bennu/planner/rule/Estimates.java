package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WorkTable;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates plans whose conditions have been pushed down, asking for statistics as needed. */
final class Estimates implements Plan.Visitor<Estimate> {
  /** Assumed of a limit that is a parameter. */
  private static final double USUAL_LIMIT = 100;

  /** Assumed of an array's length, a recursion's rounds and the rows of each round. */
  private static final double USUAL_FAN_OUT = 10;

  /** Reading fewer rows than this takes less time than planning the statement again would. */
  private static final double ROWS_WORTH_A_PLAN = 50_000;

  private final PlanningContext context;
  private final IdentityHashMap<Plan, Estimate> known = new IdentityHashMap<>(4);

  Estimates(PlanningContext context) {
    this.context = context;
  }

  Estimate of(Plan plan) {
    Estimate estimate = known.get(plan);
    if (estimate == null) {
      estimate = JoinGraph.startsAt(plan)
          ? new JoinSizes(new JoinGraph(plan), this).whole()
          : plan.accept(this);
      known.put(plan, estimate);
    }
    return estimate;
  }

  /** The share of these rows that meets the conjuncts. */
  double share(Estimate input, List<Expr> conjuncts) {
    Selectivity selectivity = new Selectivity(input.columns());
    double share = selectivity.of(conjuncts);
    if (selectivity.missedParameter()) {
      List<Expr> equalities = Lists.filter(conjuncts, term -> Exprs.is(term, Operator.EQUAL));
      if (input.rows() * selectivity.of(equalities) > ROWS_WORTH_A_PLAN) {
        context.needsLiterals();
      }
    }
    return share;
  }

  /** How many rows of its input a limit takes at most. */
  static double rowsTaken(Plan.Limit limit) {
    return count(limit.offset(), 0) + count(limit.fetch(), Double.POSITIVE_INFINITY);
  }

  private static double count(@Nullable Expr count, double ifAbsent) {
    if (count == null) {
      return ifAbsent;
    }
    return count instanceof Expr.Literal literal && literal.value() instanceof Long rows
        ? rows.doubleValue()
        : USUAL_LIMIT;
  }

  @Override
  public Estimate scan(Plan.Scan scan) {
    return Estimate.of(scan, context.statistics(scan.table()));
  }

  @Override
  public Estimate rows(Plan.Rows rows) {
    return Estimate.ofUnknownColumns(rows.rows().size(), rows);
  }

  @Override
  public Estimate filter(Plan.Filter filter) {
    Estimate input = of(filter.input());
    List<Expr> conjuncts = Exprs.conjuncts(filter.condition());
    List<Spread> columns = new ArrayList<>(input.columns());
    Selectivity selectivity = new Selectivity(input.columns());
    Conditions.testsByField(conjuncts)
        .forEach((field, tests) ->
            columns.set(field, columns.get(field).narrowed(selectivity.of(tests))));
    return new Estimate(input.rows() * share(input, conjuncts), columns);
  }

  @Override
  public Estimate project(Plan.Project project) {
    return of(project.input()).project(project.expressions());
  }

  @Override
  public Estimate aggregate(Plan.Aggregate aggregate) {
    Estimate keys = of(aggregate.input()).project(aggregate.keys());
    double possible = 1;
    for (Spread key : keys.columns()) {
      possible = Math.min(possible * key.distinct(), Long.MAX_VALUE);
    }
    // As many as turn up when each row draws one of the possible groups.
    return keys.withRows(-possible * Math.expm1(-keys.rows() / possible)).widenedTo(aggregate);
  }

  @Override
  public Estimate sort(Plan.Sort sort) {
    return of(sort.input());
  }

  @Override
  public Estimate limit(Plan.Limit limit) {
    Estimate input = of(limit.input());
    return input.withRows(Math.min(input.rows(), count(limit.fetch(), input.rows())));
  }

  /** One that is in no {@link JoinGraph}. */
  @Override
  public Estimate join(Plan.Join join) {
    Estimate left = of(join.left());
    Estimate right = of(join.right());
    return new Estimate(
        Math.max(left.rows(), right.rows()),
        Plans.both(left.columns(), right.columns()).subList(0, join.types().size()));
  }

  @Override
  public Estimate concat(Plan.Concat concat) {
    return Estimate.ofUnknownColumns(
        concat.inputs().stream().mapToDouble(input -> of(input).rows()).sum(), concat);
  }

  @Override
  public Estimate window(Window window) {
    return of(window.input()).widenedTo(window);
  }

  @Override
  public Estimate expand(Expand expand) {
    Estimate first = of(expand.input()).project(expand.projections().get(0));
    return first.withRows(first.rows() * expand.projections().size());
  }

  @Override
  public Estimate unnest(Unnest unnest) {
    Estimate input = of(unnest.input());
    return input.withRows(input.rows() * USUAL_FAN_OUT).widenedTo(unnest);
  }

  @Override
  public Estimate recursive(Recursive recursive) {
    return Estimate.ofUnknownColumns(
        of(recursive.seed()).rows() + USUAL_FAN_OUT * of(recursive.step()).rows(), recursive);
  }

  @Override
  public Estimate workTable(WorkTable workTable) {
    return Estimate.ofUnknownColumns(USUAL_FAN_OUT, workTable);
  }
}
