package io.bennu.planner.rule;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Copies plans with some of their parts replaced. */
public final class Plans {
  private Plans() {}

  /** Maps every expression in the tree. The mapper must keep types. */
  public static Plan mapExpressions(Plan plan, UnaryOperator<Expr> mapper) {
    return copy(plan, input -> mapExpressions(input, mapper), mapper);
  }

  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> mapper) {
    return copy(plan, mapper, expr -> expr);
  }

  /** One node, with its inputs and its own expressions mapped. */
  public static Plan copy(Plan plan, UnaryOperator<Plan> inputs, UnaryOperator<Expr> expressions) {
    return plan.accept(new Copier(inputs, expressions));
  }

  public static Plan filter(Plan input, List<Expr> conjuncts) {
    return conjuncts.isEmpty() ? input : new Plan.Filter(input, Exprs.and(conjuncts));
  }

  public static Plan firstRow(Plan input) {
    return new Plan.Limit(input, null, new Expr.Literal(1L, DataType.BIGINT));
  }

  /** These columns of the input, in this order. */
  static Plan pick(Plan input, List<Integer> columns) {
    List<Expr> fields = Exprs.fields(input.types());
    return project(input, columns.stream().map(fields::get).toList());
  }

  static Plan project(Plan input, List<Expr> expressions) {
    return expressions.equals(Exprs.fields(input.types()))
        ? input
        : new Plan.Project(input, expressions);
  }

  private record Copier(UnaryOperator<Plan> inputs, UnaryOperator<Expr> expressions)
      implements Plan.Visitor<Plan> {
    @Override
    public Plan scan(Plan.Scan scan) {
      return new Plan.Scan(scan.table(), scan.columns(), map(scan.keyFilter()), scan.direction());
    }

    @Override
    public Plan rows(Plan.Rows rows) {
      return new Plan.Rows(rows.types(), rows.rows().stream().map(this::mapAll).toList());
    }

    @Override
    public Plan filter(Plan.Filter filter) {
      return new Plan.Filter(inputs.apply(filter.input()), expressions.apply(filter.condition()));
    }

    @Override
    public Plan project(Plan.Project project) {
      return new Plan.Project(inputs.apply(project.input()), mapAll(project.expressions()));
    }

    @Override
    public Plan aggregate(Plan.Aggregate aggregate) {
      List<AggregateCall> calls = aggregate.calls().stream()
          .map(call -> new AggregateCall(
              call.kind(), map(call.argument()), call.distinct(), map(call.filter()), call.type()))
          .toList();
      return new Plan.Aggregate(inputs.apply(aggregate.input()), mapAll(aggregate.keys()), calls);
    }

    @Override
    public Plan sort(Plan.Sort sort) {
      return new Plan.Sort(inputs.apply(sort.input()), sort.keys());
    }

    @Override
    public Plan limit(Plan.Limit limit) {
      return new Plan.Limit(inputs.apply(limit.input()), map(limit.offset()), map(limit.fetch()));
    }

    @Override
    public Plan join(Plan.Join join) {
      List<Plan.JoinKey> keys = join.keys().stream()
          .map(key -> new Plan.JoinKey(
              expressions.apply(key.left()), expressions.apply(key.right()), key.nullsMatch()))
          .toList();
      return new Plan.Join(
          join.type(),
          inputs.apply(join.left()),
          inputs.apply(join.right()),
          keys,
          map(join.residual()));
    }

    @Override
    public Plan concat(Plan.Concat concat) {
      return new Plan.Concat(concat.inputs().stream().map(inputs).toList());
    }

    private List<Expr> mapAll(List<Expr> exprs) {
      return exprs.stream().map(expressions).toList();
    }

    private @Nullable Expr map(@Nullable Expr expr) {
      return expr == null ? null : expressions.apply(expr);
    }
  }
}
