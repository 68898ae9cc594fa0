package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the equalities in a join's condition that can be hashed. */
final class JoinKeys {
  private JoinKeys() {}

  /** The conjuncts read the left columns and then the right. */
  static Plan join(Plan.JoinType type, Plan left, Plan right, List<Expr> conjuncts) {
    int width = left.types().size();
    List<Plan.JoinKey> keys = new ArrayList<>();
    List<Expr> residual = new ArrayList<>();
    for (Expr conjunct : conjuncts) {
      key(conjunct, width).ifPresentOrElse(keys::add, () -> residual.add(conjunct));
    }
    return new Plan.Join(type, left, right, keys, residual.isEmpty() ? null : Exprs.and(residual));
  }

  /** The EQUAL in a conjunct that is {@code a = b} or {@code a IS NOT DISTINCT FROM b}. */
  static Optional<Expr> equality(Expr conjunct) {
    if (Exprs.is(conjunct, Operator.EQUAL)) {
      return Optional.of(conjunct);
    } else if (!Exprs.is(conjunct, Operator.OR) || conjunct.operands().size() != 2) {
      return Optional.empty();
    }
    Expr equal = conjunct.operands().get(0);
    List<Expr> nulls = equal.operands().stream()
        .map(side -> Exprs.predicate(Operator.IS_NULL, side))
        .toList();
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

  private static Optional<Plan.JoinKey> key(Expr conjunct, int width) {
    Expr equal = equality(conjunct).filter(Exprs::isStable).orElse(null);
    for (int side = 0; equal != null && side < 2; side++) {
      Expr left = equal.operands().get(side);
      Expr right = equal.operands().get(1 - side);
      if (!left.scalar()
          && !right.scalar()
          && Conditions.readsOnly(left, 0, width)
          && Conditions.readsOnly(right, width, Integer.MAX_VALUE)) {
        Optional<DataType> type = hashedType(left.type(), right.type());
        Expr shifted = Exprs.renumber(right, field -> field - width);
        return Optional.of(new Plan.JoinKey(
            type.map(t -> Types.convert(left, t)).orElse(left),
            type.map(t -> Types.convert(shifted, t)).orElse(shifted),
            !Exprs.is(conjunct, Operator.EQUAL)));
      }
    }
    return Optional.empty();
  }

  /** The type to convert both sides to, unless equal values are already stored alike. */
  private static Optional<DataType> hashedType(DataType a, DataType b) {
    if ((a.kind() == TypeKind.CHAR) != (b.kind() == TypeKind.CHAR)) {
      return Optional.of(DataType.of(TypeKind.CHAR));
    } else if (a.category() == b.category()
        && a.storedAsLong() == b.storedAsLong()
        && (!a.storedAsLong() || a.scale() == b.scale())) {
      return Optional.empty();
    } else if (a.category() == Category.FLOATING || b.category() == Category.FLOATING) {
      return Optional.of(Types.unbounded(a.category() == Category.FLOATING ? a : b));
    }
    return Optional.of(Types.common(a, b, "A join"));
  }
}
