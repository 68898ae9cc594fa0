package io.bennu.planner.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import java.math.BigDecimal;
import java.util.List;

/** Types the arithmetic operators: integers work in BIGINT, and decimals lose no digits. */
final class Arithmetic {
  private Arithmetic() {}

  static Expr binary(Operator operator, String symbol, Expr first, Expr second) {
    boolean additive = operator == Operator.ADD || operator == Operator.SUBTRACT;
    if (additive && (isTemporal(first) || isTemporal(second))) {
      return DateArithmetic.of(operator, symbol, first, second);
    }
    Expr left = beside(first, second);
    Expr right = beside(second, first);
    if (!left.type().kind().isNumeric() || !right.type().kind().isNumeric()) {
      throw Types.mismatch("Operator " + symbol, List.of(first.type(), second.type()));
    }
    return Exprs.call(operator, resultType(operator, left, right), left, right);
  }

  /** Unary minus, or unary plus, which leaves a value of any type as it is. */
  static Expr signed(boolean negate, Expr operand) {
    Expr number = Types.settle(operand, DataType.DECIMAL);
    DataType type = number.type();
    if (!negate) {
      return number;
    } else if (!type.kind().isNumeric()) {
      throw Types.mismatch("A sign", List.of(type));
    }
    DataType result = type.category() == Category.DECIMAL ? type : widest(type);
    return Exprs.call(Operator.NEGATE, result, number);
  }

  static boolean isTemporal(Expr expr) {
    return expr.type().category() == Category.TEMPORAL;
  }

  private static Expr beside(Expr operand, Expr other) {
    return Types.settleLike(
        operand, other.type().kind().isNumeric() ? widest(other.type()) : DataType.DECIMAL);
  }

  private static DataType widest(DataType type) {
    return type.category() == Category.FLOATING ? DataType.DOUBLE : Types.unbounded(type);
  }

  private static DataType resultType(Operator operator, Expr left, Expr right) {
    DataType common = Types.common(left.type(), right.type(), operator.name());
    if (common.category() != Category.DECIMAL) {
      return widest(common);
    }
    DataType a = tightType(left);
    DataType b = tightType(right);
    if (operator == Operator.DIVIDE || Types.digits(a) == 0 || Types.digits(b) == 0) {
      return DataType.DECIMAL;
    }
    return operator == Operator.MULTIPLY
        ? Types.decimal(Types.digits(a) + Types.digits(b), a.scale() + b.scale())
        : Types.widerDecimal(a, b, 1);
  }

  /** Counts an integer literal by its own digits, so that more results fit in a long. */
  private static DataType tightType(Expr operand) {
    return operand instanceof Expr.Literal literal && literal.value() instanceof Long number
        ? Types.decimal(BigDecimal.valueOf(number).precision(), 0)
        : operand.type();
  }
}
