package io.bennu.planner.unnest;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.rule.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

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

  /**
   * A plan without volatile calls whose rows hold, in these columns, every value that any run of
   * the given one can have there.
   */
  static Plan covering(Plan plan, BitSet columns) {
    if (isStable(plan)) {
      return plan;
    } else if (plan instanceof Plan.Filter filter && isStable(filter.input())) {
      return Plans.filter(
          filter.input(),
          Exprs.conjuncts(filter.condition()).stream().filter(Exprs::isStable).toList());
    } else if (plan instanceof Plan.Filter
        || plan instanceof Plan.Sort
        || plan instanceof Plan.Limit) {
      return covering(plan.inputs().get(0), columns);
    } else if (plan instanceof Plan.Project project) {
      List<Expr> all = project.expressions();
      List<Expr> kept = IntStream.range(0, all.size())
          .mapToObj(i ->
              columns.get(i) ? all.get(i) : new Expr.Literal(null, all.get(i).type()))
          .toList();
      if (kept.stream().allMatch(Exprs::isStable)) {
        return new Plan.Project(covering(project.input(), Exprs.usedFields(kept)), kept);
      }
    }
    throw SqlError.UNSUPPORTED.with("A subquery that reads values made by RAND() or a sequence is"
        + " not supported in this form. Write it as a join.");
  }

  static boolean isStable(Plan plan) {
    return plan.expressions().stream().allMatch(Exprs::isStable)
        && plan.inputs().stream().allMatch(Repeatable::isStable);
  }

  private static boolean inKeyOrder(Plan plan) {
    return (plan instanceof Plan.Project || plan instanceof Plan.Filter)
        ? inKeyOrder(plan.inputs().get(0))
        : plan.inputs().isEmpty();
  }
}
