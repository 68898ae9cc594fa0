package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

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
    List<Integer> kept = needed.stream().boxed().toList();
    return new Pruned(Plans.pick(pruned.plan, kept.stream().map(pruned::place).toList()), kept);
  }

  @Override
  public Pruned scan(Plan.Scan scan) {
    return keep(
        new Plan.Scan(scan.table(), pick(scan.columns()), scan.keyFilter(), scan.direction()));
  }

  @Override
  public Pruned rows(Plan.Rows rows) {
    return keep(
        new Plan.Rows(pick(rows.types()), rows.rows().stream().map(this::pick).toList()));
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
    return keep(Plans.project(input.plan, expressions.stream().map(input::adapt).toList()));
  }

  @Override
  public Pruned aggregate(Plan.Aggregate aggregate) {
    Pruned input = atLeast(aggregate.input(), Exprs.usedFields(aggregate.expressions()));
    return new Pruned(
        Plans.copy(aggregate, old -> input.plan, input::adapt),
        IntStream.range(0, aggregate.types().size()).boxed().toList());
  }

  @Override
  public Pruned sort(Plan.Sort sort) {
    BitSet sorted = new BitSet();
    sort.keys().forEach(key -> sorted.set(key.field()));
    Pruned input = exactly(sort.input(), with(sorted));
    List<Plan.SortKey> keys = sort.keys().stream()
        .map(key -> new Plan.SortKey(input.place(key.field()), key.descending(), key.nullsFirst()))
        .toList();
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
    List<Plan.JoinKey> keys = join.keys().stream()
        .map(key ->
            new Plan.JoinKey(left.adapt(key.left()), right.adapt(key.right()), key.nullsMatch()))
        .toList();
    Plan pruned = new Plan.Join(
        join.type(),
        left.plan,
        right.plan,
        keys,
        residual == null ? null : new Pruned(join, kept).adapt(residual));
    return new Pruned(pruned, kept.subList(0, pruned.types().size()));
  }

  @Override
  public Pruned concat(Plan.Concat concat) {
    return keep(Plans.mapInputs(concat, input -> exactly(input, needed).plan));
  }

  private Pruned keep(Plan plan) {
    return new Pruned(plan, needed.stream().boxed().toList());
  }

  private <T> List<T> pick(List<T> columns) {
    return needed.stream().mapToObj(columns::get).toList();
  }

  private BitSet with(BitSet own) {
    own.or(needed);
    return own;
  }
}
