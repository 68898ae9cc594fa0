package io.bennu.functions;

import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/** The units that dates are rounded to and counted in. Weeks start on Monday. */
enum DateUnit {
  YEAR(ChronoUnit.YEARS, 12),
  QUARTER(IsoFields.QUARTER_YEARS, 3),
  MONTH(ChronoUnit.MONTHS, 1),
  WEEK(ChronoUnit.WEEKS, 0),
  DAY(ChronoUnit.DAYS, 0),
  HOUR(ChronoUnit.HOURS, 0),
  MINUTE(ChronoUnit.MINUTES, 0),
  SECOND(ChronoUnit.SECONDS, 0),
  MILLISECOND(ChronoUnit.MILLIS, 0),
  MICROSECOND(ChronoUnit.MICROS, 0),
  NANOSECOND(ChronoUnit.NANOS, 0);

  private static final long A_MONDAY = LocalDate.of(1969, 12, 29).toEpochDay();

  @SuppressWarnings("ImmutableEnumChecker") // The JDK's units are immutable.
  final TemporalUnit unit;

  private final int months;

  DateUnit(TemporalUnit unit, int months) {
    this.unit = unit;
    this.months = months;
  }

  boolean isBelowMillis() {
    return this == MICROSECOND || this == NANOSECOND;
  }

  /**
   * Rounds epoch milliseconds down to a multiple of so many units. Months and years are counted
   * from the year 0, and the others from 1970. Not for a unit that {@link #isBelowMillis}.
   */
  LongUnaryOperator floor(long multiple) {
    if (months > 0) {
      long step = Math.multiplyExact(multiple, months);
      return millis -> {
        LocalDate day = DateField.day(millis);
        LocalDate first = day.withDayOfMonth(1)
            .minusMonths(Math.floorMod(day.getLong(ChronoField.PROLEPTIC_MONTH), step));
        return Math.multiplyExact(first.toEpochDay(), DateTimeUtils.MILLIS_PER_DAY);
      };
    }
    long step = Math.multiplyExact(multiple, unit.getDuration().toMillis());
    long origin = this == WEEK ? A_MONDAY * DateTimeUtils.MILLIS_PER_DAY : 0;
    return millis ->
        Math.subtractExact(millis, Math.floorMod(Math.subtractExact(millis, origin), step));
  }

  /** The unit's length, or 0 if that varies or is below a millisecond. */
  long millis() {
    return months > 0 ? 0 : unit.getDuration().toMillis();
  }

  /**
   * {@link #round} for many whole milliseconds, or null if it has no quick form. For one thread.
   */
  @Nullable
  LongUnaryOperator rounding(long multiple, RoundingMode mode) {
    if (isBelowMillis() || (mode != RoundingMode.FLOOR && compareTo(DAY) < 0)) {
      return null;
    }
    LongUnaryOperator floor = floor(multiple);
    if (mode == RoundingMode.FLOOR) {
      return months > 0 ? new ByDay(floor) : floor;
    }
    long step = multiple * millis();
    long ahead = mode == RoundingMode.CEILING ? step - 1 : step / 2;
    return millis -> floor.applyAsLong(Math.addExact(millis, ahead));
  }

  /** Rounds by FLOOR, CEILING or, with any other mode, to the nearest. */
  Instant round(Instant time, long multiple, RoundingMode mode) {
    Instant floor = isBelowMillis()
        ? time.minusNanos(time.get(ChronoField.NANO_OF_SECOND)
            % unit.getDuration().multipliedBy(multiple).toNanos())
        : Instant.ofEpochMilli(floor(multiple).applyAsLong(time.toEpochMilli()));
    if (mode == RoundingMode.FLOOR || floor.equals(time)) {
      return floor;
    }
    Instant ceiling = floor.atOffset(ZoneOffset.UTC).plus(multiple, unit).toInstant();
    int order = Duration.between(floor, time).compareTo(Duration.between(time, ceiling));
    boolean up = mode == RoundingMode.CEILING || order > 0 || (order == 0 && winsTies(ceiling));
    return up ? ceiling : floor;
  }

  /** As in Phoenix, the middle of a week, month or year goes to the one with an even number. */
  private boolean winsTies(Instant ceiling) {
    return switch (this) {
      case YEAR, MONTH, WEEK ->
        DateField.valueOf(name()).ofMillis.applyAsLong(ceiling.toEpochMilli()) % 2 == 0;
      default -> true;
    };
  }
}
