package io.bennu.planner.unnest;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlLimits;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.rule.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Joins the subqueries in one operator's expressions to that operator's input. The input's columns
 * keep their places, and the subqueries' results follow them.
 */
public final class Unnester {
  private static final Expr ZERO = new Expr.Literal(0L, DataType.BIGINT);
  private static final Expr UNKNOWN = new Expr.Literal(null, DataType.BOOLEAN);

  private final Outer outer = new Outer();
  private final Plan input;
  private Plan joined;

  public Unnester(Plan input) {
    this.input = Repeatable.of(input);
    this.joined = this.input;
  }

  /** The input, with all that has been joined to it. */
  public Plan plan() {
    return joined;
  }

  /** An expression over the input, in the form in which a subquery's plan must hold it. */
  public Expr fromInside(Expr expr) {
    return outer.fromInside(expr);
  }

  /** The value of a subquery of one column. */
  public Expr scalar(Plan subquery) {
    return onlyRow(oneRow(subquery)).get(0);
  }

  /** Gives NULL if the subquery of one column has no row, and fails if it has several. */
  static Plan oneRow(Plan subquery) {
    Expr column = Exprs.fields(subquery.types()).get(0);
    return hasOneRow(subquery) ? subquery : summary(subquery, call(Kind.SINGLE_VALUE, column));
  }

  public Expr exists(Plan subquery) {
    Expr count = onlyRow(summary(forExistence(subquery), countRows())).get(0);
    return Exprs.predicate(Operator.GREATER, count, ZERO);
  }

  /** Whether the comparison holds between the row value and any row of the subquery. */
  public Expr any(Operator operator, List<Expr> row, Plan subquery) {
    Expr test = test(operator, row, subquery);
    if (row.size() > 1) {
      Expr unsure = exists(new Plan.Filter(subquery, Exprs.predicate(Operator.IS_NULL, test)));
      return trueOrUnknown(exists(new Plan.Filter(subquery, test)), unsure);
    }
    Expr value = outer.bind(test.operands().get(0), field -> field);
    Expr item = test.operands().get(1);
    List<Expr> found = onlyRow(summary(
        subquery, countRows(), call(Kind.COUNT, item), call(Kind.MIN, item), call(Kind.MAX, item)));
    Expr holds = operator == Operator.EQUAL
        ? exists(new Plan.Filter(subquery, test))
        // If it holds for any item, then it does for the least or for the greatest.
        : Exprs.predicate(
            Operator.IS_TRUE,
            Exprs.or(List.of(
                Exprs.predicate(operator, value, found.get(2)),
                Exprs.predicate(operator, value, found.get(3)))));
    Expr meetsNull = Exprs.or(List.of(
        Exprs.predicate(Operator.GREATER, found.get(0), found.get(1)),
        Exprs.and(List.of(
            Exprs.predicate(Operator.IS_NULL, value),
            Exprs.predicate(Operator.GREATER, found.get(0), ZERO)))));
    return trueOrUnknown(holds, meetsNull);
  }

  /** The rows of the subquery for which the comparison with the row value holds. */
  public Plan matching(Operator operator, List<Expr> row, Plan subquery) {
    return new Plan.Filter(subquery, test(operator, row, subquery));
  }

  /** Keeps only the rows for which the subquery has a row, or only those for which it has none. */
  public void keepIfExists(Plan subquery, boolean exists) {
    JoinType type = exists ? JoinType.SEMI : JoinType.ANTI;
    Plan rows = forExistence(subquery);
    int width = joined.types().size();
    Optional<Flat> flat = flatten(rows);
    if (flat.isEmpty()) {
      Domain domain = domain(rows);
      grow(domain.attach(type, joined, domain.expand(rows)));
      return;
    }
    Expr on = Exprs.renumber(Exprs.and(flat.get().conjuncts), field -> field + width);
    grow(new Plan.Join(type, joined, flat.get().input, List.of(), outer.bind(on, field -> field)));
  }

  /** A plan as columns and conditions over one that does not read the outer row. */
  private record Flat(Plan input, List<Expr> columns, List<Expr> conjuncts) {}

  private Optional<Flat> flatten(Plan plan) {
    if (!outer.isReadBy(plan)) {
      return Optional.of(new Flat(plan, Exprs.fields(plan.types()), List.of()));
    } else if (!(plan instanceof Plan.Project || plan instanceof Plan.Filter)) {
      return Optional.empty();
    }
    return flatten(plan.inputs().get(0))
        .filter(below -> Exprs.canSubstitute(plan.expressions(), below.columns))
        .map(below -> {
          List<Expr> own = plan.expressions().stream()
              .map(e -> Exprs.substitute(e, below.columns))
              .toList();
          List<Expr> conjuncts = new ArrayList<>(below.conjuncts);
          conjuncts.addAll(plan instanceof Plan.Filter ? own : List.of());
          return new Flat(
              below.input, plan instanceof Plan.Filter ? below.columns : own, conjuncts);
        });
  }

  /** Joins a plan that {@link #hasOneRow}, and returns its columns. */
  private List<Expr> onlyRow(Plan plan) {
    int start = joined.types().size();
    if (!outer.isReadBy(plan)) {
      grow(new Plan.Join(JoinType.INNER, joined, plan, List.of(), null));
      return Exprs.fields(joined.types()).subList(start, joined.types().size());
    } else if (plan instanceof Plan.Project project) {
      List<Expr> below = onlyRow(project.input());
      return project.expressions().stream()
          .map(expr -> outer.bind(Exprs.substitute(expr, below), field -> field))
          .toList();
    }
    Plan.Aggregate aggregate = (Plan.Aggregate) plan;
    Domain domain = domain(plan);
    grow(domain.attach(JoinType.LEFT, joined, domain.expandGroups(aggregate)));
    List<Expr> columns = Exprs.fields(joined.types());
    return Domain.overNoRows(aggregate.calls(), columns.subList(start, columns.size()));
  }

  private Domain domain(Plan subquery) {
    BitSet fields = outer.readBy(subquery);
    Repeatable.require(input);
    // The earlier joins are repeated only if their results are read.
    Plan rows = fields.length() <= input.types().size() ? input : joined;
    return new Domain(outer, rows, fields.stream().boxed().toList());
  }

  private void grow(Plan plan) {
    SqlLimits.TABLES.check(leaves(plan));
    joined = plan;
  }

  private static long leaves(Plan plan) {
    long count = plan.inputs().isEmpty() ? 1 : 0;
    for (Plan below : plan.inputs()) {
      count += count > SqlLimits.TABLES.most() ? 0 : leaves(below);
    }
    return count;
  }

  private Expr test(Operator operator, List<Expr> row, Plan subquery) {
    return Comparisons.compareRows(
        operator, row.stream().map(outer::fromInside).toList(), Exprs.fields(subquery.types()));
  }

  private static boolean hasOneRow(Plan plan) {
    return plan instanceof Plan.Project project
        ? hasOneRow(project.input())
        : plan instanceof Plan.Aggregate aggregate && aggregate.keys().isEmpty();
  }

  /** A cheaper plan that has a row exactly when this one does. */
  private static Plan forExistence(Plan plan) {
    boolean keepsOne = plan instanceof Plan.Limit limit
        && limit.offset() == null
        && limit.fetch() instanceof Expr.Literal fetch
        && !fetch.equals(ZERO);
    if (keepsOne || plan instanceof Plan.Project || plan instanceof Plan.Sort) {
      return forExistence(plan.inputs().get(0));
    }
    return Outer.isAnyReadBy(plan) ? plan : Plans.firstRow(plan);
  }

  private static Expr trueOrUnknown(Expr holds, Expr unsure) {
    return Exprs.or(List.of(holds, Exprs.and(List.of(unsure, UNKNOWN))));
  }

  private static Plan summary(Plan rows, AggregateCall... calls) {
    return new Plan.Aggregate(rows, List.of(), List.of(calls));
  }

  private static AggregateCall countRows() {
    return new AggregateCall(Kind.COUNT, null, false, null, DataType.BIGINT);
  }

  private static AggregateCall call(Kind kind, Expr argument) {
    return new AggregateCall(
        kind, argument, false, null, kind == Kind.COUNT ? DataType.BIGINT : argument.type());
  }
}
