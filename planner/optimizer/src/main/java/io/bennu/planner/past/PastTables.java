package io.bennu.planner.past;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Moment;
import io.bennu.api.plan.Plan;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.FromContext;
import io.bennu.planner.bind.FromTable;
import io.bennu.planner.bind.SystemTime;
import io.bennu.planner.describe.SystemTable;
import io.bennu.planner.expr.ClockTimes;
import io.bennu.planner.rule.Plans;
import io.bennu.planner.schema.Relation;
import io.bennu.planner.schema.Relations;
import io.bennu.planner.unnest.SubqueryValue;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** Reads a name in FROM at a time. The time is null where the name has no FOR SYSTEM_TIME. */
public final class PastTables {
  private PastTables() {}

  /** What the name stands for, with the schema that the time calls for. */
  public static Relation relation(
      SqlIdentifier name, @Nullable SystemTime time, FromContext context) {
    if (time == null || time.kind() != SystemTime.Kind.AS_OF) {
      return context.relations().apply(name);
    }
    PlanningContext planning = context.planning();
    return planning.asOf(
        moment(time, 0, context),
        context.parameterCount(),
        () -> new Relations(planning, context.parameterCount()).toRead(name));
  }

  /** The rows of that relation, which by now has the statement's dynamic columns too. */
  public static FromTable read(Relation relation, @Nullable SystemTime time, FromContext context) {
    Extent extent = time == null ? new Extent.Present() : extent(time, context);
    if (relation instanceof Relation.Stored stored) {
      return new TimedTable(stored, extent, context.planning());
    } else if (time == null) {
      return () -> relation;
    } else if (SystemTable.named(relation.name()).isPresent()) {
      throw SqlError.UNSUPPORTED.with(
          clause(time, context) + " cannot read " + relation.name()
              + ", which describes today. To list the tables of the past, BEGIN READ ONLY AS OF a time.");
    } else if (!extent.isState()) {
      throw SqlError.UNSUPPORTED.with(
          clause(time, context) + " lists the versions of stored rows, and " + relation.name()
              + " computes its rows. Name a table, or use AS OF.");
    }
    Relation.Computed view = (Relation.Computed) relation;
    Relation then = new Relation.Computed(
        view.name(),
        view.columns(),
        view.defaultFamily(),
        reading(view.plan(), extent),
        view.tableCount());
    return () -> then;
  }

  private static Extent extent(SystemTime time, FromContext context) {
    return switch (time.kind()) {
      case AS_OF -> new Extent.AsOf(moment(time, 0, context));
      case ALL -> new Extent.AllVersions();
      default ->
        new Extent.Period(
            moment(time, 0, context),
            moment(time, 1, context),
            time.kind() == SystemTime.Kind.BETWEEN);
    };
  }

  private static Moment moment(SystemTime time, int place, FromContext context) {
    return ClockTimes.moment(time.times().get(place), clause(time, context), context.planning());
  }

  private static String clause(SystemTime time, FromContext context) {
    return "FOR SYSTEM_TIME" + context.text().at(time.written());
  }

  /** The plan with this extent in place of the present, in its subqueries too. */
  static Plan reading(Plan plan, Extent extent) {
    if (!(plan instanceof Plan.Scan scan)) {
      return Plans.copy(plan, input -> reading(input, extent), expr -> reading(expr, extent));
    } else if (!scan.extent().isState()) {
      throw SqlError.UNSUPPORTED.with("FOR SYSTEM_TIME cannot go after a view that itself lists the"
          + " versions or changes of " + scan.table().name() + ". Filter its rows by their time.");
    }
    return scan.extent().isPresent() ? scan.withExtent(extent) : scan;
  }

  private static Expr reading(Expr expr, Extent extent) {
    return expr instanceof Expr.External call && call.function() instanceof SubqueryValue subquery
        ? SubqueryValue.over(reading(subquery.plan(), extent))
        : expr.mapOperands(operand -> reading(operand, extent));
  }
}
