package io.bennu.planner.function;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.planner.expr.DateArithmetic;
import io.bennu.planner.expr.StrictFunction;
import io.bennu.planner.expr.Types;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.avatica.util.TimeUnit;

/**
 * The date functions that count in a unit. Calcite's own start weeks on Sunday, overflow in
 * milliseconds, and misplace days before 1970.
 */
public final class DateUnits {
  private static final Map<TimeUnit, TemporalUnit> UNITS = Map.ofEntries(
      Map.entry(TimeUnit.YEAR, ChronoUnit.YEARS),
      Map.entry(TimeUnit.QUARTER, IsoFields.QUARTER_YEARS),
      Map.entry(TimeUnit.MONTH, ChronoUnit.MONTHS),
      Map.entry(TimeUnit.WEEK, ChronoUnit.WEEKS),
      Map.entry(TimeUnit.DAY, ChronoUnit.DAYS),
      Map.entry(TimeUnit.HOUR, ChronoUnit.HOURS),
      Map.entry(TimeUnit.MINUTE, ChronoUnit.MINUTES),
      Map.entry(TimeUnit.SECOND, ChronoUnit.SECONDS),
      Map.entry(TimeUnit.MILLISECOND, ChronoUnit.MILLIS),
      Map.entry(TimeUnit.MICROSECOND, ChronoUnit.MICROS),
      Map.entry(TimeUnit.NANOSECOND, ChronoUnit.NANOS));

  private final TimeUnit name;
  private final TemporalUnit unit;

  private DateUnits(TimeUnit name, TemporalUnit unit) {
    this.name = name;
    this.unit = unit;
  }

  public static Optional<DateUnits> of(TimeUnit name) {
    return Optional.ofNullable(UNITS.get(name)).map(unit -> new DateUnits(name, unit));
  }

  /** FLOOR, or with {@code up} CEIL. */
  public Expr round(Expr operand, boolean up) {
    Expr date = DateArithmetic.date(operand);
    return StrictFunction.call(
        (up ? "CEIL_" : "FLOOR_") + name, Types.unbounded(date.type()), List.of(date), values -> {
          OffsetDateTime time = inUtc(values[0]);
          OffsetDateTime floor = floor(time);
          return (up && floor.isBefore(time) ? floor.plus(1, unit) : floor).toInstant();
        });
  }

  /** TIMESTAMPDIFF: the whole units from the first date to the second. */
  public Expr between(Expr from, Expr to) {
    List<Expr> dates = List.of(DateArithmetic.date(from), DateArithmetic.date(to));
    return StrictFunction.call("TIMESTAMPDIFF_" + name, DataType.BIGINT, dates, values -> {
      try {
        return unit.between(inUtc(values[0]), inUtc(values[1]));
      } catch (ArithmeticException e) {
        throw SqlError.OUT_OF_RANGE.with(
            "The time from %s to %s is out of range in %s. Use a larger unit."
                .formatted(Values.toSql(values[0]), Values.toSql(values[1]), name),
            e);
      }
    });
  }

  /** Cuts a date's fraction of a second to this many digits, from 0 to 9. */
  public static Expr keepDigits(Expr date, int digits) {
    long step = (long) Math.pow(10, 9 - digits);
    return StrictFunction.call("KEEP_DIGITS_" + digits, date.type(), List.of(date), values -> {
      Instant time = (Instant) values[0];
      return Instant.ofEpochSecond(time.getEpochSecond(), time.getNano() / step * step);
    });
  }

  static Expr lastDay(Expr operand) {
    return StrictFunction.call(
        "LAST_DAY",
        DataType.DATE,
        List.of(DateArithmetic.date(operand)),
        values -> inUtc(values[0])
            .truncatedTo(ChronoUnit.DAYS)
            .with(TemporalAdjusters.lastDayOfMonth())
            .toInstant());
  }

  private OffsetDateTime floor(OffsetDateTime time) {
    OffsetDateTime day = time.truncatedTo(ChronoUnit.DAYS);
    return switch (name) {
      case YEAR -> day.withDayOfYear(1);
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> day.withDayOfMonth(1);
      case WEEK -> day.with(DayOfWeek.MONDAY);
      default -> time.truncatedTo(unit);
    };
  }

  private static OffsetDateTime inUtc(Object date) {
    return ((Instant) date).atOffset(ZoneOffset.UTC);
  }
}
