package io.bennu.exec.window;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.RowExpr;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Stage;
import io.bennu.exec.sort.Leaders;
import io.bennu.exec.spill.MemoryAccount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A filter's upper bound on a window's ROW_NUMBER, RANK or DENSE_RANK. Rows far down their
 * partition can then be left out beforehand: the first rows keep their results, and no other gets
 * within it.
 */
public record RankLimit(RowExpr bound, int partitionKeys, boolean dense) {
  /** Null if the condition has no such bound, or some call looks at later rows. */
  public static @Nullable RankLimit of(Window window, Expr condition) {
    if (window.order().isEmpty() || !window.calls().stream().allMatch(RankLimit::isRank)) {
      return null;
    }
    int width = window.input().types().size();
    for (Expr term : Exprs.flatten(Operator.AND, condition)) {
      if (term instanceof Expr.Call given && given.operator().isComparison()) {
        Expr.Call test = Exprs.constantLast(given);
        int call = Sieve.source(test.operands().get(0)) - width;
        if (call >= 0
            && !test.operator().holds(1)
            && Exprs.isValue(test.operands().get(1))) {
          return new RankLimit(
              RowExpr.comparand(test.operands().get(1)),
              window.partition().size(),
              kind(window.calls().get(call)) == WindowCall.Kind.DENSE_RANK);
        }
      }
    }
    return null;
  }

  private static WindowCall.@Nullable Kind kind(WindowCall call) {
    return call instanceof WindowCall.Function function ? function.kind() : null;
  }

  private static boolean isRank(WindowCall call) {
    WindowCall.Kind kind = kind(call);
    return kind == WindowCall.Kind.ROW_NUMBER
        || kind == WindowCall.Kind.RANK
        || kind == WindowCall.Kind.DENSE_RANK;
  }

  /** Thins the rows that are to be sorted by the window's partition keys and then by its order. */
  public Node thin(Node input, List<DataType> types, List<Plan.SortKey> keys) {
    List<Plan.SortKey> first = keys.subList(0, partitionKeys + 1);
    return (run, rowGoal, sieve) -> {
      MemoryAccount memory = run.memory();
      return Stage.filter(
          run,
          input.open(run, rowGoal, sieve),
          bindings -> bound.evaluate(bindings) instanceof Long places && Leaders.pays(places)
              ? new Leaders(memory, types, first, places.intValue(), dense)
              : (rows, out) -> rows.rowCount());
    };
  }
}
