package io.bennu.planner.unnest;

import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WorkTable;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a correlated subquery for all outer rows at once, after Neumann and Kemper's "Unnesting
 * Arbitrary Queries". The domain is the distinct outer values that the subquery reads. It is joined
 * in at the bottom and carried up as extra columns, which come last.
 */
final class Domain implements Plan.Visitor<Plan> {
  private final Outer outer;
  private final List<Integer> fields;
  private final Plan values;
  private final Set<Integer> recursions = new HashSet<>();

  /** {@code rows} are the outer rows, of which the subquery reads these fields. */
  Domain(Outer outer, Plan rows, List<Integer> fields) {
    this.outer = outer;
    this.fields = fields;
    List<Expr> all = Exprs.fields(rows.types());
    this.values = new Plan.Aggregate(rows, fields.stream().map(all::get).toList(), List.of());
  }

  /** The plan's rows for each value of the domain, followed by that value. */
  Plan carry(Plan plan) {
    return varies(plan)
        ? plan.accept(this)
        : new Plan.Join(JoinType.INNER, plan, values, List.of(), null);
  }

  /** As {@link #carry}, but with no row for a value where the grouping has no input. */
  Plan carryGroups(Plan.Aggregate aggregate) {
    Plan input = carry(aggregate.input());
    int width = aggregate.input().types().size();
    Plan.Aggregate bound = (Plan.Aggregate) aggregate.mapExpressions(e -> bind(e, width));
    Plan grouped = new Plan.Aggregate(input, both(bound.keys(), carried(input)), bound.calls());
    return moveLast(grouped, bound.keys().size());
  }

  /** Joins the outer rows, with any columns after theirs, to a plan that carries the domain. */
  Plan attach(JoinType type, Plan rows, Plan expanded) {
    List<Expr> pair = pair(rows, expanded);
    return new Plan.Join(
        type, rows, expanded, List.of(), same(fields.stream().map(pair::get).toList(), last(pair)));
  }

  @Override
  public Plan scan(Plan.Scan scan) {
    throw new IllegalStateException("a scan has no filter yet, so it reads no outer row");
  }

  @Override
  public Plan rows(Plan.Rows rows) {
    throw new IllegalStateException("VALUES reads no column");
  }

  @Override
  public Plan filter(Plan.Filter filter) {
    return new Plan.Filter(
        carry(filter.input()), bind(filter.condition(), filter.types().size()));
  }

  @Override
  public Plan project(Plan.Project project) {
    Plan input = carry(project.input());
    int width = project.input().types().size();
    List<Expr> own =
        project.expressions().stream().map(expr -> bind(expr, width)).toList();
    return new Plan.Project(input, both(own, carried(input)));
  }

  @Override
  public Plan aggregate(Plan.Aggregate aggregate) {
    Plan grouped = carryGroups(aggregate);
    if (!aggregate.keys().isEmpty()) {
      return grouped;
    }
    List<Expr> pair = pair(values, grouped);
    List<Expr> own = pair.subList(0, fields.size());
    return new Plan.Project(
        new Plan.Join(JoinType.LEFT, values, grouped, List.of(), same(own, last(pair))),
        both(
            Unnester.overNoRows(aggregate.calls(), pair.subList(fields.size(), pair.size())), own));
  }

  @Override
  public Plan sort(Plan.Sort sort) {
    return carry(sort.input());
  }

  @Override
  public Plan limit(Plan.Limit limit) {
    Plan.Sort sort = Repeatable.fullOrder(limit.input());
    Plan input = carry(sort.input());
    List<Expr> columns = Exprs.fields(input.types());
    List<OrderKey> order = sort.keys().stream()
        .map(key -> new OrderKey(columns.get(key.field()), key.descending(), key.nullsFirst()))
        .toList();
    return RowNumbers.limit(input, carried(input), order, limit);
  }

  @Override
  public Plan window(Window window) {
    Plan input = carry(window.input());
    int width = window.input().types().size();
    Window bound = (Window) window.mapExpressions(e -> bind(e, width));
    return moveLast(
        new Window(input, both(bound.partition(), carried(input)), bound.order(), bound.calls()),
        width);
  }

  @Override
  public Plan expand(Expand expand) {
    Plan input = carry(expand.input());
    return new Expand(
        input,
        expand.projections().stream().map(row -> both(row, carried(input))).toList());
  }

  @Override
  public Plan unnest(Unnest unnest) {
    int width = unnest.input().types().size();
    return moveLast(
        unnest.mapExpressions(e -> bind(e, width)).withInputs(List.of(carry(unnest.input()))),
        width);
  }

  /** The rows of each round carry their value of the domain into the next. */
  @Override
  public Plan recursive(Recursive recursive) {
    Plan seed = carry(recursive.seed());
    boolean added = recursions.add(recursive.id());
    Plan step = carry(recursive.step());
    if (added) {
      recursions.remove(recursive.id());
    }
    return new Recursive(recursive.id(), seed, step, recursive.distinct());
  }

  @Override
  public Plan workTable(WorkTable workTable) {
    return new WorkTable(workTable.id(), both(workTable.types(), values.types()));
  }

  @Override
  public Plan join(Plan.Join join) {
    JoinType type = join.type();
    boolean keepsRight = type == JoinType.RIGHT || type == JoinType.FULL;
    boolean twoSided = keepsRight || varies(join.right());
    Plan left = carry(join.left());
    Plan right = twoSided ? carry(join.right()) : join.right();
    int width = join.left().types().size();
    int rightStart = width + fields.size();
    List<Expr> pair = pair(left, right);
    List<Expr> leftValues = pair.subList(width, rightStart);
    Expr on = join.residual() == null ? Exprs.TRUE : join.residual();
    on = bind(Exprs.renumber(on, field -> field < width ? field : field + fields.size()), width);
    Plan joined = new Plan.Join(
        type,
        left,
        right,
        List.of(),
        twoSided ? Exprs.and(List.of(same(leftValues, last(pair)), on)) : on);
    List<Expr> columns = new ArrayList<>(pair.subList(0, width));
    columns.addAll(pair.subList(rightStart, rightStart + join.types().size() - width));
    for (int i = 0; i < fields.size(); i++) {
      Expr value = leftValues.get(i);
      columns.add(
          keepsRight
              ? Exprs.call(Operator.COALESCE, value.type(), value, last(pair).get(i))
              : value);
    }
    return new Plan.Project(joined, columns);
  }

  @Override
  public Plan concat(Plan.Concat concat) {
    return new Plan.Concat(concat.inputs().stream().map(this::carry).toList());
  }

  /** Whether the plan's rows depend on the outer row. */
  private boolean varies(Plan plan) {
    return outer.isReadBy(plan) || !Collections.disjoint(recursions, Outer.roundsReadBy(plan));
  }

  private Expr bind(Expr expr, int start) {
    return outer.bind(expr, field -> start + fields.indexOf(field));
  }

  private Plan moveLast(Plan plan, int start) {
    List<Expr> columns = new ArrayList<>(Exprs.fields(plan.types()));
    Collections.rotate(columns.subList(start, columns.size()), -fields.size());
    return new Plan.Project(plan, columns);
  }

  private List<Expr> carried(Plan expanded) {
    return last(Exprs.fields(expanded.types()));
  }

  private List<Expr> last(List<Expr> columns) {
    return columns.subList(columns.size() - fields.size(), columns.size());
  }

  private static Expr same(List<Expr> left, List<Expr> right) {
    return Exprs.and(IntStream.range(0, left.size())
        .mapToObj(i -> Comparisons.same(left.get(i), right.get(i)))
        .toList());
  }

  private static List<Expr> pair(Plan left, Plan right) {
    return Exprs.fields(both(left.types(), right.types()));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
