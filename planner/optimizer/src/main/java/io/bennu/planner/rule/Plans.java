package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Copies plans with some of their parts replaced. */
public final class Plans {
  private Plans() {}

  /** Maps every expression in the tree. The mapper must keep types. */
  public static Plan mapExpressions(Plan plan, UnaryOperator<Expr> mapper) {
    return copy(plan, input -> mapExpressions(input, mapper), mapper);
  }

  @SuppressWarnings("ReferenceEquality") // The list is the same one if nothing changed.
  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> mapper) {
    List<Plan> inputs = plan.inputs();
    List<Plan> mapped = Lists.replace(inputs, mapper);
    return mapped == inputs ? plan : plan.withInputs(mapped);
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
    List<DataType> types = input.types();
    int same = 0;
    while (same < columns.size() && columns.get(same) == same) {
      same++;
    }
    return same == columns.size() && same == types.size()
        ? input
        : new Plan.Project(input, Lists.map(columns, at -> new Expr.Field(at, types.get(at))));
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
    List<Integer> places = new ArrayList<>();
    for (int place = from; place < to; place++) {
      places.add(place);
    }
    return List.copyOf(places);
  }

  static List<Integer> places(BitSet set) {
    List<Integer> places = new ArrayList<>(set.cardinality());
    for (int place = set.nextSetBit(0); place >= 0; place = set.nextSetBit(place + 1)) {
      places.add(place);
    }
    return places;
  }

  static <T> List<T> both(List<T> first, List<T> second) {
    return Lists.concat(first, second);
  }

  static Plan project(Plan input, List<Expr> expressions) {
    for (int i = 0; i < expressions.size(); i++) {
      if (!(expressions.get(i) instanceof Expr.Field field && field.index() == i)) {
        return new Plan.Project(input, expressions);
      }
    }
    return input.types().equals(Lists.map(expressions, Expr::type))
        ? input
        : new Plan.Project(input, expressions);
  }
}
