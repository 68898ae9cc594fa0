package io.bennu.functions;

import static io.bennu.functions.Parameter.NUMBER;
import static io.bennu.functions.Parameter.TIME;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.Values;
import io.bennu.functions.StoredCode.Nanos;
import io.bennu.functions.StoredCode.OfLongs;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/** Adds to dates, and subtracts them. */
final class DateSums {
  private static final BigDecimal DAY_SECONDS = seconds(Duration.ofDays(1));

  private DateSums() {}

  static void define() {
    for (ChronoUnit unit : List.of(ChronoUnit.DAYS, ChronoUnit.MILLIS, ChronoUnit.NANOS)) {
      Library.addInternal("ADD_" + unit.name(), TIME, NUMBER)
          .onStored(a -> plusConstant(amount(a, unit)))
          .onStored(List.of(0, 1), a -> plusWhole(a, unit.getDuration().toMillis()))
          .returns(
              Signature.Result::likeFirst, a -> plus(a, () -> a.time(0).plus(amount(a, unit))));
    }
    Library.add("ADD_MONTHS", TIME, NUMBER)
        .onStored(a -> {
          long months = a.exact(1).longValueExact();
          LongUnaryOperator days = new ByDay(millis -> daysIn(months, DateField.day(millis)));
          return new OfLongs(
              millis -> plus(millis, days.applyAsLong(millis), DateTimeUtils.MILLIS_PER_DAY),
              Nanos.KEPT);
        })
        .returns(
            Signature.Result::likeFirst,
            a -> plus(a, () -> {
              LocalDate day = DateFunctions.inUtc(a.time(0)).toLocalDate();
              return a.time(0).plus(daysIn(a.exact(1).longValueExact(), day), ChronoUnit.DAYS);
            }));
    Library.addInternal("DAYS_BETWEEN", TIME, TIME)
        .onStored(
            List.of(0, 1),
            a -> new OfLongs(
                (from, to) -> Math.subtractExact(to, from),
                Nanos.NONE,
                DateTimeUtils.MILLIS_PER_DAY))
        .returns(
            DataType.DECIMAL,
            a -> seconds(Duration.between(a.time(0), a.time(1)))
                .divide(DAY_SECONDS, new MathContext(DataType.MAX_DECIMAL_DIGITS)));
  }

  private static @Nullable OfLongs plusConstant(Duration amount) {
    long added = amount.toMillis();
    return amount.equals(Duration.ofMillis(added))
        ? new OfLongs(millis -> Math.addExact(millis, added), Nanos.KEPT)
        : null;
  }

  private static @Nullable OfLongs plusWhole(Arguments a, long unitMillis) {
    return unitMillis > 0 && a.type(1).category() == Category.INTEGER
        ? new OfLongs((millis, count) -> plus(millis, count, unitMillis), Nanos.KEPT)
        : null;
  }

  private static long daysIn(long months, LocalDate from) {
    return from.plusMonths(months).toEpochDay() - from.toEpochDay();
  }

  private static long plus(long millis, long count, long unitMillis) {
    return Math.addExact(millis, Math.multiplyExact(count, unitMillis));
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
