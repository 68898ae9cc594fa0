package io.bennu.planner.expr;

import io.bennu.api.Lists;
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

  /** The comparison that is true where this one is false. */
  public static Operator opposite(Operator operator) {
    return switch (operator) {
      case EQUAL -> Operator.NOT_EQUAL;
      case NOT_EQUAL -> Operator.EQUAL;
      case LESS -> Operator.GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> Operator.GREATER;
      case GREATER -> Operator.LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> Operator.LESS;
      default -> throw new IllegalArgumentException(operator + " is not a comparison");
    };
  }

  public static Expr compare(Operator operator, Expr first, Expr second) {
    Expr left = Types.settle(first, compared(second));
    Expr right = Types.settle(second, compared(left));
    if (!Types.sameFamily(left.type(), right.type())) {
      if (right instanceof Expr.Literal literal && !isTextLiteral(left)) {
        right = assign(literal, left.type());
      } else if (left instanceof Expr.Literal literal) {
        left = assign(literal, right.type());
      } else {
        DataType common = Types.common(left.type(), right.type(), "A comparison");
        DataType exact = common.category() == Category.TEMPORAL ? DataType.TIMESTAMP : common;
        left = Types.sameFamily(left.type(), exact) ? left : Types.cast(left, exact);
        right = Types.sameFamily(right.type(), exact) ? right : Types.cast(right, exact);
      }
    }
    return Exprs.predicate(operator, left, right);
  }

  /** The type for an open operand that meets this one. No element of an array is cut to fit. */
  private static DataType compared(Expr operand) {
    DataType type = operand.type();
    return type.isArray() ? DataType.arrayOf(widest(type.elementType())) : type;
  }

  private static boolean isTextLiteral(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value() instanceof String;
  }

  /** Converts a literal to the widest type in the family of the one that it meets. */
  private static Expr assign(Expr.Literal literal, DataType met) {
    DataType type = widest(met);
    Object value = literal.value();
    return new Expr.Literal(value == null ? null : Values.assign(type, value), type);
  }

  private static DataType widest(DataType type) {
    return switch (type.category()) {
      case INTEGER -> DataType.DECIMAL;
      case FLOATING -> type;
      case TEMPORAL -> DataType.TIMESTAMP;
      default -> Types.unbounded(type);
    };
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

  /**
   * Orders rows that may differ in length, as Phoenix does with keys. A shorter bound stands for
   * every row that starts with it, and a longer one comes after the row that it starts with.
   */
  public static Expr comparePrefixes(Operator operator, List<Expr> left, List<Expr> right) {
    int shared = Math.min(left.size(), right.size());
    List<Expr> longer = left.size() > shared ? left : right;
    Operator onShared = operator;
    if (left.size() != right.size() && Lists.all(longer, Exprs::isConstant)) {
      boolean less = operator == Operator.LESS || operator == Operator.LESS_OR_EQUAL;
      onShared = right.size() > shared
          ? (less ? Operator.LESS_OR_EQUAL : Operator.GREATER)
          : (less ? Operator.LESS : Operator.GREATER_OR_EQUAL);
    }
    return compareRows(onShared, left.subList(0, shared), right.subList(0, shared));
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

  /** Whether the comparison holds for some element of the array. */
  public static Expr any(Operator operator, Expr value, Expr array) {
    if (array instanceof Expr.Function listed && listed.name().equals("ARRAY")) {
      return operator == Operator.EQUAL
          ? in(List.of(value), listed.operands())
          : Exprs.or(Lists.map(listed.operands(), each -> compare(operator, value, each)));
    }
    Expr elements = Types.settle(array, DataType.arrayOf(widest(value.type())));
    DataType type = elements.type().elementType();
    Expr.Field element = new Expr.Field(0, type);
    List<Expr> compared =
        compare(operator, Types.settle(value, widest(type)), element).operands();
    return LibraryCalls.build(
        operator + "_ANY",
        compared.get(0),
        Types.convert(elements, DataType.arrayOf(compared.get(1).type())));
  }

  /** IS NOT DISTINCT FROM. */
  public static Expr same(Expr left, Expr right) {
    Expr equal = compare(Operator.EQUAL, left, right);
    List<Expr> nulls =
        Lists.map(equal.operands(), operand -> Exprs.predicate(Operator.IS_NULL, operand));
    return Exprs.or(List.of(Exprs.predicate(Operator.IS_TRUE, equal), Exprs.and(nulls)));
  }
}
