package io.bennu.exec.expr;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Arithmetic on boxed values, in the type of the result. */
public final class Arithmetic {
  private static final MathContext SIGNIFICANT_DIGITS =
      new MathContext(DataType.MAX_DECIMAL_DIGITS, RoundingMode.HALF_UP);

  private Arithmetic() {}

  /** One of the five operators that take two operands. */
  public static Object apply(Operator operator, DataType type, Object left, Object right) {
    boolean divides = operator == Operator.DIVIDE || operator == Operator.MODULO;
    Object a = operand(type, left);
    Object b = operand(type, right);
    if (divides
        && (b instanceof BigDecimal exact
            ? exact.signum() == 0
            : ((Number) b).doubleValue() == 0)) {
      throw SqlError.DIVISION_BY_ZERO.with(
          Values.toSql(left) + " is divided by zero. Guard the divisor with NULLIF or CASE.");
    }
    try {
      return Values.cast(
          type,
          switch (type.category()) {
            case INTEGER -> Long.valueOf(onLongs(operator, (Long) a, (Long) b));
            case FLOATING -> Double.valueOf(onDoubles(operator, (Double) a, (Double) b));
            default -> onDecimals(operator, type, (BigDecimal) a, (BigDecimal) b);
          });
    } catch (ArithmeticException e) {
      String sum = Values.toSql(left) + " " + symbol(operator) + " " + Values.toSql(right);
      throw SqlError.OUT_OF_RANGE.with(
          sum + " is out of range for " + type + ". Cast an operand to a wider type.", e);
    }
  }

  private static Object operand(DataType type, Object value) {
    return switch (type.category()) {
      case INTEGER -> Values.cast(DataType.BIGINT, value);
      case FLOATING -> Values.cast(DataType.DOUBLE, value);
      default -> value instanceof BigDecimal ? value : Values.cast(DataType.DECIMAL, value);
    };
  }

  /** Throws {@link ArithmeticException} on overflow or division by zero. */
  static long onLongs(Operator operator, long a, long b) {
    return switch (operator) {
      case ADD -> Math.addExact(a, b);
      case SUBTRACT -> Math.subtractExact(a, b);
      case MULTIPLY -> Math.multiplyExact(a, b);
      case DIVIDE -> b == -1 ? Math.negateExact(a) : a / b;
      default -> a % b;
    };
  }

  /** Throws {@link ArithmeticException} on overflow or division by zero. */
  static double onDoubles(Operator operator, double a, double b) {
    double result = switch (operator) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      default -> a % b;
    };
    if (!Double.isFinite(result)) {
      boolean divides = operator == Operator.DIVIDE || operator == Operator.MODULO;
      if ((Double.isFinite(a) && Double.isFinite(b)) || (divides && b == 0)) {
        throw new ArithmeticException("no finite result");
      }
    }
    return result + 0.0;
  }

  private static BigDecimal onDecimals(
      Operator operator, DataType type, BigDecimal a, BigDecimal b) {
    return switch (operator) {
      case ADD -> a.add(b);
      case SUBTRACT -> a.subtract(b);
      case MULTIPLY -> a.multiply(b);
      case DIVIDE ->
        type.precision() == 0
            ? a.divide(b, SIGNIFICANT_DIGITS)
            : a.divide(b, type.scale(), RoundingMode.HALF_UP);
      default -> a.remainder(b);
    };
  }

  /** How SQL writes an operator that stands between its operands. */
  public static String symbol(Operator operator) {
    return switch (operator) {
      case ADD -> "+";
      case SUBTRACT -> "-";
      case MULTIPLY -> "*";
      case DIVIDE -> "/";
      case MODULO -> "%";
      case CONCAT -> "||";
      case EQUAL -> "=";
      case NOT_EQUAL -> "<>";
      case LESS -> "<";
      case LESS_OR_EQUAL -> "<=";
      case GREATER -> ">";
      case GREATER_OR_EQUAL -> ">=";
      default -> operator.name().replace('_', ' ');
    };
  }
}
