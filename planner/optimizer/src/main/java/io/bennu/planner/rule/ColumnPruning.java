package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.plan.WorkTable;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Drops the columns that nothing reads, so that a scan opens only the families that it needs. */
final class ColumnPruning implements Plan.Visitor<ColumnPruning.Pruned> {
  private final BitSet needed;

  /** A plan, and the columns of the original that it still has, in their order. */
  record Pruned(Plan plan, List<Integer> kept) {
    int place(int original) {
      return Collections.binarySearch(kept, original);
    }

    Expr adapt(Expr expr) {
      return Exprs.renumber(expr, this::place);
    }

    /** The node, with this plan in the place of its input. */
    Plan under(Plan node) {
      return node.withInputs(List.of(plan)).mapExpressions(this::adapt);
    }
  }

  private ColumnPruning(BitSet needed) {
    this.needed = needed;
  }

  static Plan apply(Plan plan) {
    BitSet all = new BitSet();
    all.set(0, plan.types().size());
    return exactly(plan, all).plan;
  }

  private static Pruned atLeast(Plan plan, BitSet needed) {
    return plan.accept(new ColumnPruning(needed));
  }

  /** For the input of an operator that holds rows, where an extra column would cost memory. */
  private static Pruned exactly(Plan plan, BitSet needed) {
    Pruned pruned = atLeast(plan, needed);
    List<Integer> kept = Plans.places(needed);
    return new Pruned(Plans.pick(pruned.plan, Lists.map(kept, pruned::place)), kept);
  }

  @Override
  public Pruned scan(Plan.Scan scan) {
    return keep(scan.withColumns(pick(scan.columns())));
  }

  @Override
  public Pruned rows(Plan.Rows rows) {
    return keep(new Plan.Rows(pick(rows.types()), Lists.map(rows.rows(), this::pick)));
  }

  @Override
  public Pruned filter(Plan.Filter filter) {
    Pruned input = atLeast(filter.input(), with(Exprs.usedFields(filter.condition())));
    return new Pruned(new Plan.Filter(input.plan, input.adapt(filter.condition())), input.kept);
  }

  @Override
  public Pruned project(Plan.Project project) {
    List<Expr> expressions = pick(project.expressions());
    Pruned input = atLeast(project.input(), Exprs.usedFields(expressions));
    return keep(Plans.project(input.plan, Lists.map(expressions, input::adapt)));
  }

  @Override
  public Pruned aggregate(Plan.Aggregate aggregate) {
    Pruned input = atLeast(aggregate.input(), Exprs.usedFields(aggregate.expressions()));
    return whole(input.under(aggregate));
  }

  @Override
  public Pruned sort(Plan.Sort sort) {
    BitSet sorted = new BitSet();
    sort.keys().forEach(key -> sorted.set(key.field()));
    Pruned input = exactly(sort.input(), with(sorted));
    List<Plan.SortKey> keys =
        Lists.map(sort.keys(), key -> Plans.moved(key, input.place(key.field())));
    return new Pruned(new Plan.Sort(input.plan, keys), input.kept);
  }

  @Override
  public Pruned limit(Plan.Limit limit) {
    Pruned input = limit.input().accept(this);
    return new Pruned(Plans.mapInputs(limit, old -> input.plan), input.kept);
  }

  @Override
  public Pruned join(Plan.Join join) {
    int width = join.left().types().size();
    Expr residual = join.residual();
    BitSet both = with(residual == null ? new BitSet() : Exprs.usedFields(residual));
    BitSet onLeft = both.get(0, width);
    BitSet onRight = both.get(width, Math.max(width, both.length()));
    for (Plan.JoinKey key : join.keys()) {
      onLeft.or(Exprs.usedFields(key.left()));
      onRight.or(Exprs.usedFields(key.right()));
    }
    Pruned left = exactly(join.left(), onLeft);
    Pruned right = exactly(join.right(), onRight);
    List<Integer> kept = new ArrayList<>(left.kept);
    right.kept.forEach(column -> kept.add(column + width));
    List<Plan.JoinKey> keys = Lists.map(
        join.keys(),
        key ->
            new Plan.JoinKey(left.adapt(key.left()), right.adapt(key.right()), key.nullsMatch()));
    Plan pruned = new Plan.Join(
        join.type(),
        left.plan,
        right.plan,
        keys,
        residual == null ? null : new Pruned(join, kept).adapt(residual),
        join.strategy());
    return new Pruned(pruned, kept.subList(0, pruned.types().size()));
  }

  @Override
  public Pruned concat(Plan.Concat concat) {
    return keep(Plans.mapInputs(concat, input -> exactly(input, needed).plan));
  }

  @Override
  public Pruned window(Window window) {
    int width = window.input().types().size();
    List<Integer> added =
        needed.stream().filter(column -> column >= width).boxed().toList();
    if (added.isEmpty()) {
      return window.input().accept(this);
    }
    List<WindowCall> calls = Lists.map(added, column -> window.calls().get(column - width));
    Window fewer = new Window(window.input(), window.partition(), window.order(), calls);
    Pruned input =
        exactly(window.input(), with(Exprs.usedFields(fewer.expressions())).get(0, width));
    return new Pruned(input.under(fewer), Plans.both(input.kept, added));
  }

  @Override
  public Pruned expand(Expand expand) {
    Expand fewer = new Expand(expand.input(), Lists.map(expand.projections(), this::pick));
    return keep(atLeast(expand.input(), Exprs.usedFields(fewer.expressions())).under(fewer));
  }

  @Override
  public Pruned unnest(Unnest unnest) {
    int width = unnest.input().types().size();
    Pruned input =
        atLeast(unnest.input(), with(Exprs.usedFields(unnest.arrays())).get(0, width));
    return new Pruned(
        input.under(unnest),
        Plans.both(input.kept, Plans.range(width, unnest.types().size())));
  }

  @Override
  public Pruned recursive(Recursive recursive) {
    return whole(Plans.mapInputs(recursive, ColumnPruning::apply));
  }

  @Override
  public Pruned workTable(WorkTable workTable) {
    return whole(workTable);
  }

  private static Pruned whole(Plan plan) {
    return new Pruned(plan, Plans.range(0, plan.types().size()));
  }

  private Pruned keep(Plan plan) {
    return new Pruned(plan, Plans.places(needed));
  }

  private <T> List<T> pick(List<T> columns) {
    return Lists.map(Plans.places(needed), columns::get);
  }

  private BitSet with(BitSet own) {
    own.or(needed);
    return own;
  }
}
