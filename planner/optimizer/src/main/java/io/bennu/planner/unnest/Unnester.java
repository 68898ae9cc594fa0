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
import io.bennu.planner.expr.LibraryCalls;
import io.bennu.planner.rule.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Joins the subqueries in one operator's expressions to that operator's input. The input's columns
 * keep their places, and the subqueries' results follow them.
 */
public final class Unnester {
  private static final Expr ZERO = new Expr.Literal(0L, DataType.BIGINT);
  private static final Expr UNKNOWN = new Expr.Literal(null, DataType.BOOLEAN);

  /**
   * The usual form of ANY reads its subquery twice, which nesting would double at each level. One
   * of more tables than this takes a slower form that reads it once.
   */
  private static final int MOST_TABLES_REPEATED = 8;

  private final Outer outer = new Outer();
  private final Plan input;
  private Plan joined;
  private int joins;

  public Unnester(Plan input) {
    this.input = Repeatable.of(input);
    this.joined = this.input;
  }

  /** Whether a plan that an unnester has made gives the same rows each time that it runs. */
  public static boolean isRepeatable(Plan plan) {
    return Repeatable.isStable(plan);
  }

  /** The input, with all that has been joined to it. */
  public Plan plan() {
    return joined;
  }

  /** An expression over the input, in the form in which a subquery's plan must hold it. */
  public Expr fromInside(Expr expr) {
    return outer.fromInside(expr);
  }

  /**
   * The values in the only row of a subquery. They are worked out, and a second row is an error,
   * only where they are read: so not in a branch of CASE that is not taken.
   */
  public List<Expr> row(Plan subquery) {
    if (hasOneRow(subquery)) {
      return onlyRow(subquery);
    }
    Plan.Project items = selectItems(subquery);
    List<Integer> read = Exprs.usedFields(items.expressions()).stream().boxed().toList();
    List<Expr> columns = Exprs.fields(items.input().types());
    List<AggregateCall> calls = new ArrayList<>();
    read.forEach(field -> calls.add(call(Kind.MIN, columns.get(field))));
    calls.add(countRows());
    List<Expr> found = onlyRow(new Plan.Aggregate(items.input(), List.of(), List.copyOf(calls)));
    Expr present = LibraryCalls.build("IS_ONE_ROW", found.get(read.size()));
    return items.expressions().stream()
        .map(item -> Exprs.substitute(Exprs.renumber(item, read::indexOf), found))
        .map(item -> Exprs.call(
            Operator.CASE,
            item.type(),
            present,
            outer.bind(item, field -> field),
            new Expr.Literal(null, item.type())))
        .toList();
  }

  /** The plan as one projection, which holds all that can wait until its rows are counted. */
  private static Plan.Project selectItems(Plan plan) {
    List<Expr> items = Exprs.fields(plan.types());
    Plan rows = plan;
    while (rows instanceof Plan.Project project
        && Exprs.canSubstitute(items, project.expressions())) {
      items = items.stream()
          .map(item -> Exprs.substitute(item, project.expressions()))
          .toList();
      rows = project.input();
    }
    return new Plan.Project(rows, items);
  }

  /** Gives NULLs if the subquery has no row, and fails if it has several. */
  static Plan oneRow(Plan subquery) {
    if (hasOneRow(subquery)) {
      return subquery;
    }
    List<AggregateCall> values = Exprs.fields(subquery.types()).stream()
        .map(column -> call(Kind.SINGLE_VALUE, column))
        .toList();
    return new Plan.Aggregate(subquery, List.of(), values);
  }

  /** The aggregates in these columns of an outer join, where no partner means no input rows. */
  public static List<Expr> overNoRows(List<AggregateCall> calls, List<Expr> columns) {
    Set<Kind> counts = Set.of(Kind.COUNT, Kind.APPROX_COUNT_DISTINCT);
    return IntStream.range(0, calls.size())
        .mapToObj(i -> counts.contains(calls.get(i).kind())
            ? Exprs.call(Operator.COALESCE, DataType.BIGINT, columns.get(i), ZERO)
            : columns.get(i))
        .toList();
  }

  /**
   * Each input row with each of the subquery's rows for it.
   *
   * @param padded whether an input row for which there is none is kept, with NULLs
   */
  public Plan lateral(Plan subquery, boolean padded) {
    LateralJoin join = new LateralJoin(outer, joined, this::domain);
    Plan plan = padded ? join.left(subquery) : join.inner(subquery);
    SqlLimits.TABLES.check(leaves(plan));
    return plan;
  }

  public Expr exists(Plan subquery) {
    Expr count = onlyRow(summary(forExistence(subquery), countRows())).get(0);
    return Exprs.predicate(Operator.GREATER, count, ZERO);
  }

  /** Whether the comparison holds between the row value and any row of the subquery. */
  public Expr any(Operator operator, List<Expr> row, Plan query) {
    Plan subquery = Repeatable.of(query);
    Expr test = test(operator, row, subquery);
    if (leaves(subquery) > MOST_TABLES_REPEATED) {
      Plan verdicts = new Plan.Project(subquery, List.of(test));
      Expr verdict = new Expr.Field(0, DataType.BOOLEAN);
      List<Expr> all = onlyRow(
          summary(verdicts, countRows(), call(Kind.COUNT, verdict), call(Kind.MAX, verdict)));
      return trueOrUnknown(
          Exprs.predicate(Operator.IS_TRUE, all.get(2)),
          Exprs.predicate(Operator.GREATER, all.get(0), all.get(1)));
    } else if (row.size() > 1) {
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
    // A domain repeats the outer rows. If those read a row further out, each level would double.
    Optional<Flat> flat = Flat.of(rows, outer, Outer.isAnyReadBy(input));
    if (flat.isPresent()) {
      grow(flat.get().joinTo(joined, type));
    } else {
      Domain domain = domain(rows);
      grow(domain.attach(type, joined, domain.carry(rows)));
    }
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
    Optional<Flat> groups =
        Flat.of(aggregate.input(), outer).flatMap(flat -> flat.grouped(aggregate.calls()));
    if (groups.isPresent()) {
      grow(groups.get().joinTo(joined, JoinType.LEFT));
      return overNoRows(aggregate.calls(), groups.get().columnsAfter(start));
    }
    Domain domain = domain(plan);
    grow(domain.attach(JoinType.LEFT, joined, domain.carryGroups(aggregate)));
    List<Expr> columns = Exprs.fields(joined.types());
    return overNoRows(aggregate.calls(), columns.subList(start, columns.size()));
  }

  private Domain domain(Plan subquery) {
    BitSet fields = outer.readBy(subquery);
    // The earlier joins are repeated only if their results are read.
    Plan rows = fields.length() <= input.types().size() ? input : joined;
    return new Domain(
        outer, Repeatable.covering(rows, fields), fields.stream().boxed().toList());
  }

  private void grow(Plan plan) {
    SqlLimits.SUBQUERIES.check(++joins);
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
