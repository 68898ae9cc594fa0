package io.bennu.planner.expr;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Adds to and subtracts from dates. As in Phoenix, a plain number counts days. */
public final class DateArithmetic {
  private static final BigDecimal DAY_SECONDS =
      BigDecimal.valueOf(Duration.ofDays(1).toSeconds());

  private DateArithmetic() {}

  static Expr of(Operator operator, String symbol, Expr left, Expr right) {
    boolean subtract = operator == Operator.SUBTRACT;
    if (subtract && isDate(left) && isDate(right)) {
      return StrictFunction.call(
          "DAYS_BETWEEN",
          DataType.DECIMAL,
          List.of(date(right), date(left)),
          values -> daysBetween((Instant) values[0], (Instant) values[1]));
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
  public static Expr date(Expr operand) {
    Expr date = Types.settle(operand, DataType.TIMESTAMP);
    if (!isDate(date)) {
      throw Types.mismatch("Date arithmetic", List.of(date.type()));
    }
    return Arithmetic.isTemporal(date) ? date : Types.cast(date, DataType.TIMESTAMP);
  }

  /** Adds {@code amount} times {@code factor} units. The unit is MONTHS or has a fixed length. */
  public static Expr plus(Expr operand, Expr amount, long factor, ChronoUnit unit) {
    Expr date = date(operand);
    Expr number = Types.settle(amount, DataType.DECIMAL);
    if (!number.type().kind().isNumeric()) {
      throw Types.mismatch("Date arithmetic", List.of(date.type(), number.type()));
    }
    Expr count = factor == 1
        ? number
        : Arithmetic.binary(Operator.MULTIPLY, "*", number, Literals.of(factor));
    // A fraction of a day, such as 1.0 / 24, is meant to the nearest millisecond.
    int digits = unit == ChronoUnit.DAYS || date.type().storedAsLong() ? 3 : 9;
    return StrictFunction.call(
        "ADD_" + unit.name(),
        Types.unbounded(date.type()),
        List.of(date, Types.convert(count, DataType.DECIMAL)),
        values -> plus((Instant) values[0], (BigDecimal) values[1], unit, digits));
  }

  private static Instant plus(Instant date, BigDecimal count, ChronoUnit unit, int digits) {
    try {
      if (unit == ChronoUnit.MONTHS) {
        return date.atOffset(ZoneOffset.UTC).plusMonths(count.longValueExact()).toInstant();
      }
      BigDecimal[] parts = count
          .multiply(seconds(unit.getDuration()))
          .setScale(digits, RoundingMode.HALF_UP)
          .divideAndRemainder(BigDecimal.ONE);
      return date.plusSeconds(parts[0].longValueExact())
          .plusNanos(parts[1].movePointRight(9).longValue());
    } catch (ArithmeticException | DateTimeException e) {
      throw SqlError.DATETIME_OUT_OF_RANGE.with(
          "%s plus %s %s is not a date.".formatted(Values.toSql(date), Values.toSql(count), unit),
          e);
    }
  }

  private static BigDecimal daysBetween(Instant from, Instant to) {
    BigDecimal days =
        seconds(Duration.between(from, to)).divide(DAY_SECONDS, MathContext.DECIMAL128);
    return days.stripTrailingZeros();
  }

  private static BigDecimal seconds(Duration duration) {
    return BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), 9));
  }
}
