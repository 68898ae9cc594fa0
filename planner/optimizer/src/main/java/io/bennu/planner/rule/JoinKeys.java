package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinKey;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.exec.expr.Comparisons;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the equalities in a join's condition that can be hashed. */
final class JoinKeys {
  private JoinKeys() {}

  /** The same join, with the equalities of its residual as keys, in their order. */
  static Plan.Join extract(Plan.Join join) {
    int width = join.left().types().size();
    List<JoinKey> keys = new ArrayList<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr conjunct : Conditions.conjuncts(join.residual())) {
      key(conjunct, width).ifPresentOrElse(keys::add, () -> residual.add(conjunct));
    }
    return new Plan.Join(
        join.type(),
        join.left(),
        join.right(),
        keys,
        residual.isEmpty() ? null : Exprs.and(residual));
  }

  /**
   * Takes a residual that only the driver can run out of an inner join, which the store then can.
   */
  static Plan filterInDriver(Plan.Join join) {
    Expr residual = join.residual();
    if (join.type() != JoinType.INNER || residual == null || residual.portable()) {
      return join;
    }
    return FilterPushdown.place(
        new Plan.Join(join.type(), join.left(), join.right(), join.keys(), null, join.strategy()),
        Exprs.conjuncts(residual));
  }

  /** Whether both sides are scans whose key starts with the join's keys, all ascending. */
  static boolean inKeyOrder(Plan.Join join) {
    return !join.keys().isEmpty()
        && inKeyOrder(join.left(), Lists.map(join.keys(), JoinKey::left))
        && inKeyOrder(join.right(), Lists.map(join.keys(), JoinKey::right));
  }

  private static boolean inKeyOrder(Plan side, List<Expr> values) {
    int width = side.types().size();
    List<SortKey> order = IntStream.range(width, width + values.size())
        .mapToObj(field -> new SortKey(field, false, true))
        .toList();
    return TableRead.of(side)
        .map(read -> AccessPath.ofTable(read.plus(values), true))
        .filter(path -> path.keys().gives(path.outputs(), order, false))
        .isPresent();
  }

  /** One side of an equality, in the form in which it is stored like the other. */
  static Expr hashed(Expr side, Expr other) {
    return hashedType(side.type(), other.type())
        .map(type -> Types.convert(side, type))
        .orElse(side);
  }

  /** The EQUAL in a conjunct that is {@code a = b} or {@code a IS NOT DISTINCT FROM b}. */
  static Optional<Expr> equality(Expr conjunct) {
    if (Exprs.is(conjunct, Operator.EQUAL)) {
      return Optional.of(conjunct);
    } else if (!Exprs.is(conjunct, Operator.OR) || conjunct.operands().size() != 2) {
      return Optional.empty();
    }
    Expr equal = conjunct.operands().get(0);
    List<Expr> nulls = Lists.map(equal.operands(), side -> Exprs.predicate(Operator.IS_NULL, side));
    return Exprs.is(equal, Operator.EQUAL) && conjunct.operands().get(1).equals(Exprs.and(nulls))
        ? Optional.of(equal)
        : Optional.empty();
  }

  /** Whether at most one value of the first type can equal a value of the second. */
  static boolean matchesOneValue(DataType type, DataType other) {
    return type.category() == Category.FLOATING
        || (other.category() != Category.FLOATING
            && (type.kind() == TypeKind.CHAR || other.kind() != TypeKind.CHAR));
  }

  private static Optional<JoinKey> key(Expr conjunct, int width) {
    Expr equal = equality(conjunct).filter(Exprs::isStable).orElse(null);
    for (int side = 0; equal != null && side < 2; side++) {
      Expr left = equal.operands().get(side);
      Expr right = equal.operands().get(1 - side);
      if (!left.scalar()
          && !right.scalar()
          && Conditions.readsOnly(left, 0, width)
          && Conditions.readsOnly(right, width, Integer.MAX_VALUE)) {
        return Optional.of(new JoinKey(
            hashed(left, right),
            Exprs.renumber(hashed(right, left), field -> field - width),
            !Exprs.is(conjunct, Operator.EQUAL)));
      }
    }
    return Optional.empty();
  }

  /** The type to convert both sides to, unless equal values are already stored alike. */
  private static Optional<DataType> hashedType(DataType a, DataType b) {
    if ((a.kind() == TypeKind.CHAR) != (b.kind() == TypeKind.CHAR)) {
      return Optional.of(DataType.of(TypeKind.CHAR));
    } else if (Comparisons.sameStoredForm(a, b)) {
      return Optional.empty();
    } else if (a.category() == Category.FLOATING || b.category() == Category.FLOATING) {
      return Optional.of(Types.unbounded(a.category() == Category.FLOATING ? a : b));
    }
    return Optional.of(Types.common(a, b, "A join"));
  }
}
