package io.bennu.api.plan;

import io.bennu.api.Lists;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Copies one node, with the given inputs and with its own expressions mapped. */
final class Copier implements Plan.Visitor<Plan> {
  private final List<Plan> inputs;
  private final UnaryOperator<Expr> mapper;

  Copier(List<Plan> inputs, UnaryOperator<Expr> mapper) {
    this.inputs = inputs;
    this.mapper = mapper;
  }

  private @Nullable Expr map(@Nullable Expr expr) {
    return expr == null ? null : mapper.apply(expr);
  }

  private List<Expr> mapAll(List<Expr> expressions) {
    return Lists.replace(expressions, mapper);
  }

  @Override
  public Plan scan(Plan.Scan scan) {
    return scan.withKeyFilter(map(scan.keyFilter()))
        .withExtent(scan.extent().mapExpressions(mapper));
  }

  @Override
  public Plan rows(Plan.Rows rows) {
    return new Plan.Rows(rows.types(), Lists.map(rows.rows(), this::mapAll));
  }

  @Override
  public Plan filter(Plan.Filter filter) {
    return new Plan.Filter(inputs.get(0), mapper.apply(filter.condition()));
  }

  @Override
  public Plan project(Plan.Project project) {
    return new Plan.Project(inputs.get(0), mapAll(project.expressions()));
  }

  @Override
  public Plan aggregate(Plan.Aggregate aggregate) {
    return new Plan.Aggregate(
        inputs.get(0),
        mapAll(aggregate.keys()),
        Lists.map(aggregate.calls(), call -> call.mapExpressions(mapper)));
  }

  @Override
  public Plan sort(Plan.Sort sort) {
    return new Plan.Sort(inputs.get(0), sort.keys());
  }

  @Override
  public Plan limit(Plan.Limit limit) {
    return new Plan.Limit(inputs.get(0), map(limit.offset()), map(limit.fetch()));
  }

  @Override
  public Plan join(Plan.Join join) {
    List<Plan.JoinKey> keys = Lists.map(
        join.keys(),
        key -> new Plan.JoinKey(
            mapper.apply(key.left()), mapper.apply(key.right()), key.nullsMatch()));
    return new Plan.Join(
        join.type(), inputs.get(0), inputs.get(1), keys, map(join.residual()), join.strategy());
  }

  @Override
  public Plan concat(Plan.Concat concat) {
    return new Plan.Concat(inputs);
  }

  @Override
  public Plan window(Window window) {
    return new Window(
        inputs.get(0),
        mapAll(window.partition()),
        Lists.map(window.order(), key -> key.mapExpressions(mapper)),
        Lists.map(window.calls(), call -> call.mapExpressions(mapper)));
  }

  @Override
  public Plan expand(Expand expand) {
    return new Expand(inputs.get(0), Lists.map(expand.projections(), this::mapAll));
  }

  @Override
  public Plan unnest(Unnest unnest) {
    return new Unnest(
        inputs.get(0), mapAll(unnest.arrays()), unnest.elementTypes(), unnest.outer());
  }

  @Override
  public Plan recursive(Recursive recursive) {
    return new Recursive(recursive.id(), inputs.get(0), inputs.get(1), recursive.distinct());
  }

  @Override
  public Plan workTable(WorkTable workTable) {
    return workTable;
  }
}
