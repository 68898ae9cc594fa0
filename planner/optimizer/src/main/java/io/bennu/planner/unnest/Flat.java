package io.bennu.planner.unnest;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.rule.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A subquery as columns and conditions over a plan that does not read the outer row. It can be
 * joined to the outer rows as it is, without a {@link Domain}.
 */
record Flat(Outer outer, Plan input, List<Expr> columns, List<Expr> conjuncts) {
  private static final Set<Kind> PLAIN_AGGREGATES =
      Set.of(Kind.COUNT, Kind.SUM, Kind.AVG, Kind.MIN, Kind.MAX);

  static Optional<Flat> of(Plan plan, Outer outer) {
    return of(plan, outer, false);
  }

  /** With {@code throughJoins}, the conditions also move above those of inner subqueries. */
  static Optional<Flat> of(Plan plan, Outer outer, boolean throughJoins) {
    if (!outer.isReadBy(plan)) {
      return Optional.of(new Flat(outer, plan, Exprs.fields(plan.types()), List.of()));
    } else if (throughJoins && plan instanceof Plan.Join join && filtersByItself(join, outer)) {
      return of(join.left(), outer, true).flatMap(left -> left.filteredBy(join));
    } else if (!(plan instanceof Plan.Project || plan instanceof Plan.Filter)) {
      return Optional.empty();
    }
    return of(plan.inputs().get(0), outer, throughJoins)
        .filter(below -> Exprs.canSubstitute(plan.expressions(), below.columns))
        .map(below -> below.under(plan));
  }

  /** Whether it only drops rows of its left side, by a subquery that needs no outer row. */
  private static boolean filtersByItself(Plan.Join join, Outer outer) {
    return (join.type() == Plan.JoinType.SEMI || join.type() == Plan.JoinType.ANTI)
        && !outer.isReadBy(join.right())
        && join.expressions().stream().noneMatch(outer::isReadBy);
  }

  /** The join goes below the conditions, if the columns are still those of the input. */
  private Optional<Flat> filteredBy(Plan.Join join) {
    return columns.equals(Exprs.fields(input.types()))
        ? Optional.of(
            new Flat(outer, join.withInputs(List.of(input, join.right())), columns, conjuncts))
        : Optional.empty();
  }

  private Flat under(Plan plan) {
    List<Expr> own =
        plan.expressions().stream().map(e -> Exprs.substitute(e, columns)).toList();
    if (plan instanceof Plan.Project) {
      return new Flat(outer, input, own, conjuncts);
    }
    List<Expr> all = new ArrayList<>(conjuncts);
    all.addAll(Exprs.conjuncts(own.get(0)));
    return new Flat(outer, input, columns, all);
  }

  /** Joins the outer rows, with any columns after theirs, to the input. */
  Plan joinTo(Plan rows, Plan.JoinType type) {
    return new Plan.Join(
        type, rows, input, List.of(), outer.bindAfter(rows.types().size(), Exprs.and(conjuncts)));
  }

  /** The columns in that join, if the rows have this many. */
  List<Expr> columnsAfter(int width) {
    return columns.stream().map(column -> outer.bindAfter(width, column)).toList();
  }

  /**
   * The aggregates for every outer row at once, by grouping on the columns that the conditions
   * equate with the outer row. Empty if there is another condition on that row, or if a group that
   * no outer row asks for could raise an error.
   */
  Optional<Flat> grouped(List<AggregateCall> calls) {
    List<AggregateCall> own = calls.stream()
        .map(call -> call.mapExpressions(e -> Exprs.substitute(e, columns)))
        .toList();
    if (!own.stream().allMatch(Flat::cannotFail)) {
      return Optional.empty();
    }
    List<Expr> local = new ArrayList<>();
    List<Expr> keys = new ArrayList<>();
    List<Expr> matches = new ArrayList<>();
    for (Expr term : conjuncts) {
      if (!outer.isReadBy(term)) {
        local.add(term);
        continue;
      } else if (!Exprs.is(term, Operator.EQUAL)) {
        return Optional.empty();
      }
      int side = term.operands().get(0) instanceof Expr.Field ? 0 : 1;
      Expr key = term.operands().get(side);
      Expr value = term.operands().get(1 - side);
      if (!(key instanceof Expr.Field)
          || !value.scalar()
          || !Exprs.isStable(value)
          || !matchesOneGroup(key.type(), value.type())) {
        return Optional.empty();
      }
      matches.add(Exprs.predicate(Operator.EQUAL, new Expr.Field(keys.size(), key.type()), value));
      keys.add(key);
    }
    Plan groups = new Plan.Aggregate(Plans.filter(input, local), keys, own);
    List<Expr> results = Exprs.fields(groups.types());
    return Optional.of(
        new Flat(outer, groups, results.subList(keys.size(), results.size()), matches));
  }

  private static boolean cannotFail(AggregateCall call) {
    return PLAIN_AGGREGATES.contains(call.kind())
        && call.expressions().stream().allMatch(Expr.Field.class::isInstance);
  }

  /** Across other types, as of a CHAR and a VARCHAR, several keys can equal one value. */
  private static boolean matchesOneGroup(DataType key, DataType value) {
    return key.kind() == value.kind()
        || (key.category() == Category.INTEGER && value.category() == Category.INTEGER);
  }
}
