package io.bennu.functions;

import static io.bennu.functions.Parameter.NUMBER;
import static io.bennu.functions.Parameter.TIME;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Supplier;

/** Adds to dates, and subtracts them. */
final class DateSums {
  private static final BigDecimal DAY_SECONDS = seconds(Duration.ofDays(1));

  private DateSums() {}

  static void define() {
    for (ChronoUnit unit : List.of(ChronoUnit.DAYS, ChronoUnit.MILLIS, ChronoUnit.NANOS)) {
      Library.addInternal("ADD_" + unit.name(), TIME, NUMBER)
          .onMillis(a -> {
            long added = amount(a, unit).toMillis();
            return a.type(0).storedAsLong() ? millis -> Math.addExact(millis, added) : null;
          })
          .returns(
              Signature.Result::likeFirst, a -> plus(a, () -> a.time(0).plus(amount(a, unit))));
    }
    Library.add("ADD_MONTHS", TIME, NUMBER)
        .returns(
            Signature.Result::likeFirst,
            a -> plus(
                a,
                () -> DateFunctions.inUtc(a.time(0))
                    .plusMonths(a.exact(1).longValueExact())
                    .toInstant()));
    Library.addInternal("DAYS_BETWEEN", TIME, TIME)
        .returns(
            DataType.DECIMAL,
            a -> seconds(Duration.between(a.time(0), a.time(1)))
                .divide(DAY_SECONDS, new MathContext(DataType.MAX_DECIMAL_DIGITS)));
  }

  private static Instant plus(Arguments a, Supplier<Instant> sum) {
    try {
      return sum.get();
    } catch (ArithmeticException | DateTimeException e) {
      throw SqlError.DATETIME_OUT_OF_RANGE.with(
          "Adding %s to %s gives no date."
              .formatted(Values.toSql(a.value(1)), Values.toSql(a.value(0))),
          e);
    }
  }

  private static Duration amount(Arguments a, ChronoUnit unit) {
    // A fraction of a day, such as 1.0 / 24, is meant to the nearest millisecond.
    int digits = unit == ChronoUnit.DAYS || a.type(0).storedAsLong() ? 3 : 9;
    BigDecimal[] parts = a.exact(1)
        .multiply(seconds(unit.getDuration()))
        .setScale(digits, RoundingMode.HALF_UP)
        .divideAndRemainder(BigDecimal.ONE);
    return Duration.ofSeconds(
        parts[0].longValueExact(), parts[1].movePointRight(9).longValue());
  }

  private static BigDecimal seconds(Duration duration) {
    return BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), 9));
  }
}
