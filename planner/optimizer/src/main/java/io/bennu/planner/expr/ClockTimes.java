package io.bennu.planner.expr;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Moment;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.PlanningContext;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Converts between the store's timestamps, which are epoch milliseconds, and SQL's dates. Those
 * have no zone, and read like NOW(): as the client's clock, or under Mode=phoenix as GMT.
 */
public final class ClockTimes {
  private ClockTimes() {}

  /** The time that a user's expression stands for. {@code use} names the clause, for errors. */
  public static Moment moment(Expr given, String use, PlanningContext context) {
    Expr value = Types.settle(given, DataType.TIMESTAMP);
    TypeKind.Category category = value.type().category();
    if (category != TypeKind.Category.TEMPORAL
        && category != TypeKind.Category.TEXT
        && !value.type().kind().isNumeric()) {
      throw SqlError.TYPE_MISMATCH.with(
          use + " needs a timestamp or epoch milliseconds, but has a " + value.type() + ".");
    } else if (!Exprs.isConstant(value)) {
      throw SqlError.UNSUPPORTED.with(
          use + " needs one time for the whole statement, so it cannot use a sequence or RAND.");
    }
    return new Moment(value, zone(context).getId());
  }

  /** What the client's clock read at a DATE in UTC. */
  public static Expr local(Expr utc, boolean phoenixMode, ZoneId client) {
    return inZone(utc, zone(phoenixMode, client));
  }

  /** What the clocks of a zone read at a DATE in UTC. */
  public static Expr inZone(Expr utc, ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC)
        ? utc
        : LibraryCalls.build("CONVERT_TZ", utc, Literals.of("UTC"), Literals.of(zone.getId()));
  }

  /** The zone of NOW(). */
  public static ZoneId zone(PlanningContext context) {
    return zone(context.phoenixMode(), context.zone());
  }

  private static ZoneId zone(boolean phoenixMode, ZoneId client) {
    return phoenixMode ? ZoneOffset.UTC : client;
  }
}
