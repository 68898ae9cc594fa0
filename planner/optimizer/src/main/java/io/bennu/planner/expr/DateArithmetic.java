package io.bennu.planner.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Adds to and subtracts from dates. As in Phoenix, a plain number counts days. */
public final class DateArithmetic {
  private DateArithmetic() {}

  static Expr of(Operator operator, String symbol, Expr left, Expr right) {
    boolean subtract = operator == Operator.SUBTRACT;
    if (subtract && isDate(left) && isDate(right)) {
      return LibraryCalls.build("DAYS_BETWEEN", right, left);
    }
    boolean dateFirst = Arithmetic.isTemporal(left);
    Expr days = Types.settle(dateFirst ? right : left, DataType.DECIMAL);
    if (!days.type().kind().isNumeric() || (subtract && !dateFirst)) {
      throw Types.mismatch("Operator " + symbol, List.of(left.type(), right.type()));
    }
    return plus(dateFirst ? left : right, days, subtract ? -1 : 1, ChronoUnit.DAYS);
  }

  private static boolean isDate(Expr expr) {
    return Arithmetic.isTemporal(expr)
        || (expr.type().category() == Category.TEXT && !Types.isOpen(expr));
  }

  /** An operand that must be a date or time, or text that spells one. */
  private static Expr date(Expr operand) {
    Expr date = Types.settle(operand, DataType.TIMESTAMP);
    if (!isDate(date)) {
      throw Types.mismatch("Date arithmetic", List.of(date.type()));
    }
    return Arithmetic.isTemporal(date) ? date : Types.cast(date, DataType.TIMESTAMP);
  }

  /** Adds {@code amount} times {@code factor} units. The unit is MONTHS, DAYS, MILLIS or NANOS. */
  public static Expr plus(Expr operand, Expr amount, long factor, ChronoUnit unit) {
    Expr date = date(operand);
    Expr number = Types.settle(amount, DataType.DECIMAL);
    if (!number.type().kind().isNumeric()) {
      throw Types.mismatch("Date arithmetic", List.of(date.type(), number.type()));
    }
    Expr count = factor == 1
        ? number
        : Arithmetic.binary(Operator.MULTIPLY, "*", number, Literals.of(factor));
    return LibraryCalls.build("ADD_" + unit.name(), date, count);
  }
}
