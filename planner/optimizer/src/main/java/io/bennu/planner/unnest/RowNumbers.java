package io.bennu.planner.unnest;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.rule.Plans;
import java.util.ArrayList;
import java.util.List;

/** Numbers the rows of a plan, for the constructs that are written with ROW_NUMBER. */
public final class RowNumbers {
  private RowNumbers() {}

  /** The plan's columns, and then each row's place in its partition, from 1. */
  public static Plan append(Plan rows, List<Expr> partition, List<OrderKey> order) {
    WindowCall number = new WindowCall.Function(
        WindowCall.Kind.ROW_NUMBER, List.of(), false, Frame.DEFAULT, DataType.BIGINT);
    return new Window(rows, partition, order, List.of(number));
  }

  /** The rows that the limit keeps of each partition. */
  static Plan limit(Plan rows, List<Expr> partition, List<OrderKey> order, Plan.Limit limit) {
    Expr place = new Expr.Field(rows.types().size(), DataType.BIGINT);
    List<Expr> kept = new ArrayList<>();
    if (limit.offset() != null) {
      Expr zero = new Expr.Literal(0L, DataType.BIGINT);
      Expr skipped = Exprs.call(Operator.COALESCE, DataType.BIGINT, limit.offset(), zero);
      place = Exprs.call(Operator.SUBTRACT, DataType.BIGINT, place, skipped);
      kept.add(Exprs.predicate(Operator.GREATER, place, zero));
    }
    if (limit.fetch() != null) {
      Expr all = new Expr.Literal(Long.MAX_VALUE, DataType.BIGINT);
      kept.add(Exprs.predicate(
          Operator.LESS_OR_EQUAL,
          place,
          Exprs.call(Operator.COALESCE, DataType.BIGINT, limit.fetch(), all)));
    }
    return new Plan.Project(
        Plans.filter(append(rows, partition, order), kept), Exprs.fields(rows.types()));
  }
}
