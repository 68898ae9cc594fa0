package io.bennu.planner.dynamic;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.expr.ClockTimes;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.LibraryCalls;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Converts between the TIMESTAMP of CELLS, in epoch milliseconds, and dates as NOW() has them. */
public final class CellTimes {
  private CellTimes() {}

  /** A date as the timestamp that it stands for. Any other value is left as it is. */
  public static Expr comparable(Expr value, PlanningContext context) {
    if (Types.isOpen(value)) {
      // It stays open, so that the driver gives it the type of the value that is bound.
      context.needsLiterals();
      return Exprs.call(
          Operator.CAST, DataType.BIGINT, Exprs.call(Operator.CAST, Types.OPEN, value));
    } else if (value.type().category() != Category.TEMPORAL) {
      return value;
    }
    ZoneId zone = ClockTimes.zone(context);
    Expr date = Types.convert(value, DataType.DATE);
    Expr utc = zone.normalized().equals(ZoneOffset.UTC)
        ? date
        : LibraryCalls.build("CONVERT_TZ", date, Literals.of(zone.getId()), Literals.of("UTC"));
    return Types.cast(utc, DataType.BIGINT);
  }

  static Expr shown(Expr timestamp, PlanningContext context) {
    Expr utc = Types.cast(timestamp, DataType.DATE);
    return Types.cast(ClockTimes.inZone(utc, ClockTimes.zone(context)), DataType.TIMESTAMP);
  }
}
