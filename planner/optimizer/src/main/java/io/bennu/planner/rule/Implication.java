package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.planner.expr.Exprs;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Proves that one condition follows from others. It knows nothing of a parameter's value. */
final class Implication {
  private Implication() {}

  /** Whether the claim is true in each row where all of the facts are. False if in doubt. */
  static boolean follows(Expr claim, List<Expr> facts) {
    if (Exprs.is(claim, Operator.AND)) {
      return claim.operands().stream().allMatch(term -> follows(term, facts));
    }
    return facts.stream().anyMatch(fact -> follows(claim, fact))
        || (Exprs.is(claim, Operator.OR)
            && claim.operands().stream().anyMatch(term -> follows(term, facts)));
  }

  private static boolean follows(Expr claim, Expr fact) {
    if (claim.equals(fact)) {
      return true;
    } else if (Exprs.is(fact, Operator.OR)) {
      return fact.operands().stream().allMatch(term -> follows(claim, Exprs.conjuncts(term)));
    } else if (Exprs.is(claim, Operator.IS_NOT_NULL)
        && claim.operands().get(0) instanceof Expr.Field field) {
      return Conditions.rejectsNulls(fact, index -> index == field.index());
    }
    return claim instanceof Expr.Call test
        && fact instanceof Expr.Call given
        && comparesExactly(test)
        && comparesExactly(given)
        && test.operands().get(0).equals(given.operands().get(0))
        && holdsForAll(test, given);
  }

  /** Whether it compares a value with constants that order among themselves as they do with it. */
  private static boolean comparesExactly(Expr.Call test) {
    DataType type = test.operands().get(0).type();
    return (test.operator().isComparison() || test.operator() == Operator.IN)
        && test.operands().stream()
            .skip(1)
            .allMatch(bound -> Constants.literal(bound)
                .filter(literal -> comparesExactly(type, literal))
                .isPresent());
  }

  private static boolean comparesExactly(DataType type, Expr.Literal bound) {
    if (bound.value() instanceof String text) {
      return type.category() == Category.TEXT
          && bound.type().kind() != TypeKind.CHAR
          && !text.endsWith(" ");
    } else if (type.category() == Category.FLOATING) {
      return survivesRounding(bound.value());
    }
    return bound.type().category() != Category.FLOATING;
  }

  /** A constant is rounded to a floating column's type, which could make two of them equal. */
  private static boolean survivesRounding(@Nullable Object value) {
    return value instanceof Number number
        && Float.isFinite(number.floatValue())
        && new BigDecimal(number.toString()).compareTo(new BigDecimal(number.floatValue())) == 0;
  }

  private static boolean holdsForAll(Expr.Call claim, Expr.Call fact) {
    List<Expr> bounds = fact.operands().subList(1, fact.operands().size());
    if (fact.operator() == Operator.EQUAL || fact.operator() == Operator.IN) {
      List<Expr> others = claim.operands().subList(1, claim.operands().size());
      return bounds.stream()
          .allMatch(
              value -> Constants.isTrue(claim.withOperands(Plans.both(List.of(value), others))));
    }
    int side = side(fact.operator());
    if (side == 0 || (side(claim.operator()) != side && claim.operator() != Operator.NOT_EQUAL)) {
      return false;
    }
    boolean mayTouch = isStrict(fact.operator()) || !isStrict(claim.operator());
    Operator beyond = mayTouch ? Operator.GREATER_OR_EQUAL : Operator.GREATER;
    return Constants.isTrue(Exprs.predicate(
        side > 0 ? beyond : beyond.mirror(), bounds.get(0), claim.operands().get(1)));
  }

  /** Positive if the comparison keeps what is above its bound, and negative if what is below. */
  private static int side(Operator operator) {
    return switch (operator) {
      case GREATER, GREATER_OR_EQUAL -> 1;
      case LESS, LESS_OR_EQUAL -> -1;
      default -> 0;
    };
  }

  private static boolean isStrict(Operator operator) {
    return operator != Operator.GREATER_OR_EQUAL && operator != Operator.LESS_OR_EQUAL;
  }
}
