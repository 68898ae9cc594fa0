package io.bennu.planner.function;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.ClockTimes;
import io.bennu.planner.expr.Types;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands for the timestamp of the session's last commit, as a DATE in UTC, until the driver puts
 * its session's code in this place.
 */
public record LastCommit() implements Expr.RowFunction {
  static final String NAME = "LAST_COMMIT_TIMESTAMP";

  static Expr call(boolean phoenixMode, ZoneId zone) {
    Expr stored = new Expr.External(NAME, new LastCommit(), List.of(), DataType.DATE);
    return Types.cast(ClockTimes.local(stored, phoenixMode, zone), DataType.TIMESTAMP);
  }

  @Override
  public Object apply(@Nullable Object[] arguments) {
    throw SqlError.UNSUPPORTED.with(NAME + "() cannot be used here. Use it in a query or a write.");
  }
}
