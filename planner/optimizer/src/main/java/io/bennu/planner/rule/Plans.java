package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Copies plans with some of their parts replaced. */
public final class Plans {
  private Plans() {}

  /** Maps every expression in the tree. The mapper must keep types. */
  public static Plan mapExpressions(Plan plan, UnaryOperator<Expr> mapper) {
    return copy(plan, input -> mapExpressions(input, mapper), mapper);
  }

  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> mapper) {
    return plan.withInputs(plan.inputs().stream().map(mapper).toList());
  }

  /** One node, with its inputs and its own expressions mapped. */
  public static Plan copy(Plan plan, UnaryOperator<Plan> inputs, UnaryOperator<Expr> expressions) {
    return mapInputs(plan, inputs).mapExpressions(expressions);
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

  /** The same order, of another column. */
  static SortKey moved(SortKey key, int field) {
    return new SortKey(field, key.descending(), key.nullsFirst());
  }

  /** The order of a projection's input that gives this order. Empty if a key is computed. */
  static Optional<List<SortKey>> orderBelow(Plan.Project project, List<SortKey> keys) {
    List<SortKey> below = new ArrayList<>();
    for (SortKey key : keys) {
      Expr value = project.expressions().get(key.field());
      if (value instanceof Expr.Field field) {
        below.add(moved(key, field.index()));
      } else if (!Exprs.isConstant(value)) {
        return Optional.empty();
      }
    }
    return Optional.of(below);
  }

  static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  static Plan project(Plan input, List<Expr> expressions) {
    return expressions.equals(Exprs.fields(input.types()))
        ? input
        : new Plan.Project(input, expressions);
  }
}
