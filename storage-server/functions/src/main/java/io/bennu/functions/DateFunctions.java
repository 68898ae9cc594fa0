package io.bennu.functions;

import static io.bennu.functions.Parameter.TEXT;
import static io.bennu.functions.Parameter.TIME;
import static io.bennu.functions.Parameter.WHOLE;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.functions.StoredCode.Nanos;
import io.bennu.functions.StoredCode.OfLongs;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * The parts of dates, their rounding, and time zones. Calcite's own start weeks on Sunday, overflow
 * in milliseconds, and misplace days before 1970.
 */
final class DateFunctions {
  private static final Map<String, RoundingMode> ROUNDINGS = Map.of(
      "FLOOR", RoundingMode.FLOOR, "CEIL", RoundingMode.CEILING, "ROUND", RoundingMode.HALF_UP);

  private DateFunctions() {}

  static void define() {
    for (DateField field : DateField.values()) {
      Library.add(field.name(), TIME)
          .onStored(a -> new OfLongs(field.ofManyMillis(), Nanos.IGNORED))
          .returns(
              field == DateField.EPOCH ? DataType.BIGINT : DataType.INTEGER,
              a -> field.ofMillis.applyAsLong(a.time(0).toEpochMilli()));
    }
    Library.add("MICROSECOND", TIME).returns(DataType.INTEGER, a -> nanosOfMinute(a) / 1000);
    Library.add("NANOSECOND", TIME).returns(DataType.BIGINT, DateFunctions::nanosOfMinute);
    ROUNDINGS.forEach((name, mode) -> Library.add(name, TIME)
        .optional(TEXT, WHOLE)
        .onStored(a -> rounding(a, mode))
        .returns(DateFunctions::roundedType, a -> unit(a).round(a.time(0), multiple(a), mode)));
    Library.add("LAST_DAY", TIME)
        .onStored(a -> new StoredCode.Steady(DateTimeUtils.MILLIS_PER_DAY))
        .returns(
            DataType.DATE,
            a -> inUtc(a.time(0))
                .truncatedTo(ChronoUnit.DAYS)
                .with(TemporalAdjusters.lastDayOfMonth())
                .toInstant());
    Library.add("TIMESTAMPDIFF", TEXT, TIME, TIME)
        .onStored(List.of(1, 2), DateFunctions::difference)
        .returns(
            DataType.BIGINT,
            a -> a.choice(0, DateUnit.class).unit.between(inUtc(a.time(1)), inUtc(a.time(2))));
    Library.add("CONVERT_TZ", TIME, TEXT, TEXT)
        .onStored(DateFunctions::fromUtc)
        .returns(Signature.Result::likeFirst, DateFunctions::convertZone);
    Library.add("TIMEZONE_OFFSET", TEXT, TIME).returns(DataType.INTEGER, a -> {
      ZoneId zone = a.prepared(0, 1, () -> zone(a.text(0)));
      return zone.getRules().getOffset(a.time(1)).getTotalSeconds() / 60L;
    });
  }

  private static @Nullable OfLongs rounding(Arguments a, RoundingMode mode) {
    LongUnaryOperator rounding = unit(a).rounding(multiple(a), mode);
    return rounding == null
        ? null
        : new OfLongs(rounding, mode == RoundingMode.FLOOR ? Nanos.IGNORED : Nanos.NONE);
  }

  private static @Nullable OfLongs difference(Arguments a) {
    long unit = a.choice(0, DateUnit.class).millis();
    return unit == 0
        ? null
        : new OfLongs((from, to) -> Math.subtractExact(to, from) / unit, Nanos.NONE);
  }

  private static long nanosOfMinute(Arguments a) {
    return inUtc(a.time(0)).getLong(ChronoField.NANO_OF_DAY)
        % Duration.ofMinutes(1).toNanos();
  }

  /** A DATE, as in Phoenix, where the unit is known to leave no fraction of a millisecond. */
  private static DataType roundedType(List<Expr> operands) {
    boolean wholeMillis = operands.size() > 1
        && operands.get(1) instanceof Expr.Literal unit
        && unit.value() instanceof String name
        && Arrays.stream(DateUnit.values())
            .anyMatch(each -> !each.isBelowMillis() && each.name().equalsIgnoreCase(name));
    return wholeMillis && !operands.get(0).type().storedAsLong()
        ? DataType.DATE
        : Signature.Result.likeFirst(operands);
  }

  private static DateUnit unit(Arguments a) {
    return a.has(1) ? a.choice(1, DateUnit.class) : DateUnit.MILLISECOND;
  }

  private static long multiple(Arguments a) {
    if (a.whole(2, 1) < 1) {
      throw SqlError.BAD_ARGUMENT.with("The multiple " + a.whole(2) + " must be 1 or more.");
    }
    return a.whole(2, 1);
  }

  /** The quick form, for the move from UTC that every timestamp of the store makes. */
  private static @Nullable OfLongs fromUtc(Arguments a) {
    ZoneRules to = zone(a.text(2)).getRules();
    LongUnaryOperator move = millis ->
        Math.addExact(millis, 1000L * to.getOffset(Instant.ofEpochMilli(millis)).getTotalSeconds());
    return zone(a.text(1)).normalized().equals(ZoneOffset.UTC)
        ? new OfLongs(move, Nanos.KEPT)
        : null;
  }

  private static Instant convertZone(Arguments a) {
    List<ZoneId> zones = a.prepared(1, 3, () -> List.of(zone(a.text(1)), zone(a.text(2))));
    return inUtc(a.time(0))
        .atZoneSimilarLocal(zones.get(0))
        .withZoneSameInstant(zones.get(1))
        .toLocalDateTime()
        .toInstant(ZoneOffset.UTC);
  }

  static ZoneId zone(String name) {
    try {
      return ZoneId.of(name.strip().replaceFirst("([+-])(\\d:)", "$10$2"), ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw SqlError.BAD_ARGUMENT.with(
          Values.toSql(name) + " is not a time zone. Use one such as 'GMT+1' or 'Europe/Paris'.",
          e);
    }
  }

  static OffsetDateTime inUtc(Instant date) {
    return date.atOffset(ZoneOffset.UTC);
  }
}
