package io.bennu.planner.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.Values;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds comparisons. A literal on the right is treated exactly as a parameter with its value would
 * be, so that lifting it changes no answer.
 */
public final class Comparisons {
  private Comparisons() {}

  public static boolean isComparison(Operator operator) {
    return switch (operator) {
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> true;
      default -> false;
    };
  }

  /** The comparison that means the same with its operands swapped. */
  public static Operator mirror(Operator operator) {
    return switch (operator) {
      case LESS -> Operator.GREATER;
      case LESS_OR_EQUAL -> Operator.GREATER_OR_EQUAL;
      case GREATER -> Operator.LESS;
      case GREATER_OR_EQUAL -> Operator.LESS_OR_EQUAL;
      default -> operator;
    };
  }

  public static Expr compare(Operator operator, Expr first, Expr second) {
    Expr left = Types.settle(first, Types.isOpen(second) ? DataType.VARCHAR : second.type());
    Expr right = Types.settle(second, left.type());
    if (!Types.sameFamily(left.type(), right.type())) {
      if (right instanceof Expr.Literal literal && !isTextLiteral(left)) {
        right = assign(literal, left.type());
      } else if (left instanceof Expr.Literal literal) {
        left = assign(literal, right.type());
      } else {
        DataType common = Types.common(left.type(), right.type(), "A comparison");
        DataType exact = common.category() == Category.TEMPORAL ? DataType.TIMESTAMP : common;
        left = left.type().category() == Category.TEXT ? Types.cast(left, exact) : left;
        right = right.type().category() == Category.TEXT ? Types.cast(right, exact) : right;
      }
    }
    return Exprs.predicate(operator, left, right);
  }

  private static boolean isTextLiteral(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value() instanceof String;
  }

  /** Converts a literal to the widest type in the family of the one that it meets. */
  private static Expr assign(Expr.Literal literal, DataType met) {
    DataType type = switch (met.category()) {
      case INTEGER -> DataType.DECIMAL;
      case FLOATING -> met;
      case TEMPORAL -> DataType.TIMESTAMP;
      default -> Types.unbounded(met);
    };
    Object value = literal.value();
    return new Expr.Literal(value == null ? null : Values.assign(type, value), type);
  }

  /** Compares two rows of the same length, from the left. A lone value is a row of one. */
  public static Expr compareRows(Operator operator, List<Expr> left, List<Expr> right) {
    if (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL) {
      List<Expr> terms = new ArrayList<>();
      for (int i = 0; i < left.size(); i++) {
        terms.add(compare(operator, left.get(i), right.get(i)));
      }
      return operator == Operator.EQUAL ? Exprs.and(terms) : Exprs.or(terms);
    }
    Operator strict = operator == Operator.LESS || operator == Operator.LESS_OR_EQUAL
        ? Operator.LESS
        : Operator.GREATER;
    int last = left.size() - 1;
    Expr rest = compare(operator, left.get(last), right.get(last));
    for (int i = last - 1; i >= 0; i--) {
      Expr tied = Exprs.and(List.of(compare(Operator.EQUAL, left.get(i), right.get(i)), rest));
      rest = Exprs.or(List.of(compare(strict, left.get(i), right.get(i)), tied));
    }
    return rest;
  }

  /** IN. {@code items} holds the listed rows end to end. */
  public static Expr in(List<Expr> row, List<Expr> items) {
    List<Expr> terms = new ArrayList<>();
    for (int i = 0; i < items.size(); i += row.size()) {
      terms.add(compareRows(Operator.EQUAL, row, items.subList(i, i + row.size())));
    }
    if (row.size() > 1 || terms.size() == 1) {
      return Exprs.or(terms);
    }
    Expr subject = terms.get(0).operands().get(0);
    List<Expr> listed = new ArrayList<>(List.of(subject));
    List<Expr> others = new ArrayList<>();
    for (Expr term : terms) {
      Expr item = term.operands().get(1);
      if (term.operands().get(0).equals(subject) && Exprs.isConstant(item)) {
        listed.add(item);
      } else {
        others.add(term);
      }
    }
    if (listed.size() > 1) {
      others.add(0, new Expr.Call(Operator.IN, List.copyOf(listed), DataType.BOOLEAN));
    }
    return Exprs.or(others);
  }

  /** IS NOT DISTINCT FROM. */
  static Expr same(Expr left, Expr right) {
    Expr equal = compare(Operator.EQUAL, left, right);
    List<Expr> nulls = equal.operands().stream()
        .map(operand -> Exprs.predicate(Operator.IS_NULL, operand))
        .toList();
    return Exprs.or(List.of(Exprs.predicate(Operator.IS_TRUE, equal), Exprs.and(nulls)));
  }
}
