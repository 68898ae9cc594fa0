package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.parser.FirstUses;
import io.bennu.parser.SqlText;
import io.bennu.planner.bind.Calls.Meaning;
import io.bennu.planner.calcite.CalciteTypes;
import io.bennu.planner.expr.DateArithmetic;
import io.bennu.planner.expr.LibraryCalls;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.function.Functions;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/**
 * Says what the calls with an interval or a unit of time mean. An interval is not a value by
 * itself.
 */
final class Intervals {
  /** The functions for the units of EXTRACT that have another name. */
  private static final Map<TimeUnit, String> FIELDS =
      Map.of(TimeUnit.DAY, "DAYOFMONTH", TimeUnit.DOY, "DAYOFYEAR", TimeUnit.ISODOW, "DAYOFWEEK");

  private static final Set<TimeUnit> ROUNDABLE = Set.of(
      TimeUnit.YEAR,
      TimeUnit.QUARTER,
      TimeUnit.MONTH,
      TimeUnit.WEEK,
      TimeUnit.DAY,
      TimeUnit.HOUR,
      TimeUnit.MINUTE,
      TimeUnit.SECOND,
      TimeUnit.MILLISECOND,
      TimeUnit.MICROSECOND,
      TimeUnit.NANOSECOND);

  private Intervals() {}

  static Optional<Meaning> describe(SqlCall call, SqlText text) {
    SqlKind kind = call.getKind();
    if (kind == SqlKind.TIMESTAMP_ADD && call.operand(0) instanceof SqlIntervalQualifier unit) {
      return Optional.of(plus(call.operand(2), call.operand(1), unit, 1, text));
    } else if (kind == SqlKind.TIMESTAMP_DIFF
        && call.operand(0) instanceof SqlIntervalQualifier unit) {
      Expr name = roundable(unit, text);
      return Optional.of(new Meaning(
          List.of(kind, name),
          call.getOperandList().subList(1, 3),
          x -> LibraryCalls.build("TIMESTAMPDIFF", name, x.get(0), x.get(1))));
    } else if ((kind == SqlKind.FLOOR || kind == SqlKind.CEIL) && call.operandCount() == 2) {
      Expr name = roundable(call.operand(1), text);
      return Optional.of(new Meaning(
          List.of(kind, name),
          call.getOperandList().subList(0, 1),
          x -> Functions.roundDate(kind.name(), x.get(0), name)));
    } else if (kind == SqlKind.EXTRACT) {
      TimeUnit unit = unit(call.operand(0), text);
      String field = FIELDS.getOrDefault(unit, unit.name());
      return Optional.of(new Meaning(
          List.of(field), call.getOperandList().subList(1, 2), x -> LibraryCalls.build(field, x)));
    } else if (kind == SqlKind.PLUS && isInterval(call.operand(0))) {
      return Optional.of(plus(call.operand(1), call.operand(0), 1, text));
    } else if ((kind == SqlKind.PLUS || kind == SqlKind.MINUS) && isInterval(call.operand(1))) {
      return Optional.of(
          plus(call.operand(0), call.operand(1), kind == SqlKind.PLUS ? 1 : -1, text));
    }
    return Optional.empty();
  }

  /** The name of a unit that dates can be rounded to and counted in. */
  private static Expr roundable(SqlIntervalQualifier qualifier, SqlText text) {
    TimeUnit unit = unit(qualifier, text);
    if (!ROUNDABLE.contains(unit)) {
      throw text.unsupported("The unit " + unit, qualifier);
    }
    return Literals.of(unit.name());
  }

  private static TimeUnit unit(SqlIntervalQualifier qualifier, SqlText text) {
    String name = qualifier.timeFrameName;
    try {
      return name == null
          ? qualifier.getStartUnit()
          : TimeUnit.valueOf(name.replaceFirst("^SQL_TSI_", ""));
    } catch (IllegalArgumentException e) {
      throw text.unsupported("The unit " + name, qualifier);
    }
  }

  private static boolean isInterval(SqlNode node) {
    return node instanceof SqlIntervalLiteral || node.getKind() == SqlKind.INTERVAL;
  }

  private static Meaning plus(SqlNode date, SqlNode interval, int sign, SqlText text) {
    if (interval instanceof SqlCall call) {
      return plus(date, call.operand(0), call.operand(1), sign, text);
    }
    SqlIntervalLiteral.IntervalValue value =
        ((SqlIntervalLiteral) interval).getValueAs(SqlIntervalLiteral.IntervalValue.class);
    SqlIntervalQualifier qualifier = value.getIntervalQualifier();
    int[] fields;
    try {
      fields = FirstUses.inTurn(() -> qualifier.evaluateIntervalLiteral(
          value.getIntervalLiteral(), interval.getParserPosition(), CalciteTypes.SYSTEM));
    } catch (CalciteException e) {
      throw SqlError.BAD_DATETIME.with(
          text.label(interval) + text.at(interval) + " is not a valid interval.", e);
    }
    // The fields are a sign, then years and months, or else days down to milliseconds.
    long size = qualifier.isYearMonth()
        ? fields[1] * 12L + fields[2]
        : Duration.ofDays(fields[1])
            .plusHours(fields[2])
            .plusMinutes(fields[3])
            .plusSeconds(fields[4])
            .plusMillis(fields[5])
            .toMillis();
    long amount = size * fields[0] * sign * value.getSign();
    ChronoUnit unit = qualifier.isYearMonth() ? ChronoUnit.MONTHS : ChronoUnit.MILLIS;
    return new Meaning(
        List.of(unit, "literal", amount),
        List.of(date),
        x -> DateArithmetic.plus(x.get(0), Literals.of(amount), 1, unit));
  }

  private static Meaning plus(
      SqlNode date, SqlNode amount, SqlIntervalQualifier qualifier, int sign, SqlText text) {
    TimeUnit given = unit(qualifier, text);
    if (given.multiplier == null) {
      throw text.unsupported("The unit " + given, qualifier);
    }
    ChronoUnit unit = given.yearMonth ? ChronoUnit.MONTHS : ChronoUnit.NANOS;
    BigDecimal size = given.yearMonth ? given.multiplier : given.multiplier.movePointRight(6);
    long factor = sign * size.longValue();
    return new Meaning(
        List.of(unit, factor),
        List.of(date, amount),
        x -> DateArithmetic.plus(x.get(0), x.get(1), factor, unit));
  }
}
