package io.bennu.functions;

import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.avatica.util.DateTimeUtils;

/** The parts of a date, each a function of that name. Weeks are ISO's, and Monday is 1. */
enum DateField {
  MILLENNIUM(millis -> ordinal(day(millis).getYear(), 1000)),
  CENTURY(millis -> ordinal(day(millis).getYear(), 100)),
  DECADE(millis -> Math.floorDiv(day(millis).getYear(), 10)),
  YEAR(millis -> day(millis).getYear()),
  ISOYEAR(millis -> day(millis).get(IsoFields.WEEK_BASED_YEAR)),
  QUARTER(millis -> (day(millis).getMonthValue() + 2) / 3),
  MONTH(millis -> day(millis).getMonthValue()),
  WEEK(millis -> day(millis).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)),
  DAYOFYEAR(millis -> day(millis).getDayOfYear()),
  DAYOFMONTH(millis -> day(millis).getDayOfMonth()),
  DAYOFWEEK(millis -> day(millis).getDayOfWeek().getValue()),
  /** From Sunday as 1. */
  DOW(millis -> day(millis).getDayOfWeek().getValue() % 7 + 1),
  HOUR(millis ->
      Math.floorMod(millis, DateTimeUtils.MILLIS_PER_DAY) / DateTimeUtils.MILLIS_PER_HOUR),
  MINUTE(millis ->
      Math.floorMod(millis, DateTimeUtils.MILLIS_PER_HOUR) / DateTimeUtils.MILLIS_PER_MINUTE),
  SECOND(millis ->
      Math.floorMod(millis, DateTimeUtils.MILLIS_PER_MINUTE) / DateTimeUtils.MILLIS_PER_SECOND),
  /** Within the minute. */
  MILLISECOND(millis -> Math.floorMod(millis, DateTimeUtils.MILLIS_PER_MINUTE)),
  /** Whole seconds since 1970. */
  EPOCH(millis -> Math.floorDiv(millis, DateTimeUtils.MILLIS_PER_SECOND));

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  final LongUnaryOperator ofMillis;

  DateField(LongUnaryOperator ofMillis) {
    this.ofMillis = ofMillis;
  }

  /** The same function, made quick for many values. For one thread. */
  LongUnaryOperator ofManyMillis() {
    return compareTo(HOUR) < 0 ? new ByDay(ofMillis) : ofMillis;
  }

  static LocalDate day(long millis) {
    return LocalDate.ofEpochDay(Math.floorDiv(millis, DateTimeUtils.MILLIS_PER_DAY));
  }

  /** The first century and millennium start with the year 1, and the ones before them are -1. */
  private static long ordinal(int year, int years) {
    return year > 0 ? (year + years - 1) / years : (year - years) / years;
  }
}
