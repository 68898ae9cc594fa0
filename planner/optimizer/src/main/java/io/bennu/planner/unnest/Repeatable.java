package io.bennu.planner.unnest;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;

/** Unnesting may run a plan more than once, and each run must give the same rows. */
final class Repeatable {
  private Repeatable() {}

  /** The plan with a full order wherever a tie would decide which rows pass or how they count. */
  static Plan of(Plan original) {
    Plan plan =
        original.withInputs(original.inputs().stream().map(Repeatable::of).toList());
    if (plan instanceof Window window) {
      return withoutTies(window);
    }
    return plan instanceof Plan.Limit limit && !inKeyOrder(limit.input())
        ? new Plan.Limit(fullOrder(limit.input()), limit.offset(), limit.fetch())
        : plan;
  }

  /** Sorts by the plan's own keys, if it is a sort, and then by its other columns. */
  static Plan.Sort fullOrder(Plan plan) {
    Plan.Sort sort = plan instanceof Plan.Sort given ? given : new Plan.Sort(plan, List.of());
    List<Plan.SortKey> keys = new ArrayList<>(sort.keys());
    for (int field = 0; field < sort.types().size(); field++) {
      int column = field;
      if (sort.keys().stream().noneMatch(key -> key.field() == column)) {
        keys.add(new Plan.SortKey(field, false, true));
      }
    }
    return new Plan.Sort(sort.input(), keys);
  }

  /** Gives the calls that count rows a window of their own, in which no two rows are peers. */
  private static Plan withoutTies(Window window) {
    List<Expr> columns = new ArrayList<>(Exprs.fields(window.input().types()));
    List<OrderKey> order = new ArrayList<>(window.order());
    columns.forEach(column -> order.add(new OrderKey(column, false, true)));
    List<WindowCall> counting =
        window.calls().stream().filter(Repeatable::countsRows).toList();
    List<WindowCall> others =
        window.calls().stream().filter(call -> !countsRows(call)).toList();
    if (counting.isEmpty() || order.subList(0, window.order().size()).containsAll(order)) {
      return window;
    }
    Plan plan = new Window(window.input(), window.partition(), order, counting);
    if (others.isEmpty()) {
      return plan;
    }
    int nextCounting = columns.size();
    int nextOther = columns.size() + counting.size();
    for (WindowCall call : window.calls()) {
      columns.add(new Expr.Field(countsRows(call) ? nextCounting++ : nextOther++, call.type()));
    }
    return new Plan.Project(new Window(plan, window.partition(), window.order(), others), columns);
  }

  private static boolean countsRows(WindowCall call) {
    Frame frame = call.frame();
    boolean byRows = frame.unit() == Frame.Unit.ROWS
        && (frame.exclusion() == Frame.Exclusion.NO_OTHERS
            || frame.exclusion() == Frame.Exclusion.CURRENT_ROW);
    if (!(call instanceof WindowCall.Function function)) {
      return byRows;
    }
    return switch (function.kind()) {
      case ROW_NUMBER, NTILE, LAG, LEAD -> true;
      case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> false;
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> byRows;
    };
  }

  static void require(Plan plan) {
    if (!plan.expressions().stream().allMatch(Exprs::isStable)) {
      throw SqlError.UNSUPPORTED.with(
          "This subquery is not supported over rows that depend on RAND(). Write it as a join.");
    }
    plan.inputs().forEach(Repeatable::require);
  }

  private static boolean inKeyOrder(Plan plan) {
    return (plan instanceof Plan.Project || plan instanceof Plan.Filter)
        ? inKeyOrder(plan.inputs().get(0))
        : plan.inputs().isEmpty();
  }
}
