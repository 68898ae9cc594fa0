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
import org.jspecify.annotations.Nullable;

/** Numbers the rows of a plan, for the constructs that are written with ROW_NUMBER. */
public final class RowNumbers {
  private RowNumbers() {}

  /** The plan's columns, and then each row's place in its partition, from 1. */
  public static Plan append(Plan rows, List<Expr> partition, List<OrderKey> order) {
    return new Window(rows, partition, order, List.of(numbering(WindowCall.Kind.ROW_NUMBER)));
  }

  private static WindowCall numbering(WindowCall.Kind kind) {
    return new WindowCall.Function(kind, List.of(), false, Frame.DEFAULT, DataType.BIGINT);
  }

  /** The rows that rank among the first {@code offset + fetch}, in no order. */
  public static Plan firstWithTies(
      Plan rows, List<Plan.SortKey> keys, @Nullable Expr offset, Expr fetch) {
    List<Expr> columns = Exprs.fields(rows.types());
    List<OrderKey> order = keys.stream()
        .map(key -> new OrderKey(columns.get(key.field()), key.descending(), key.nullsFirst()))
        .toList();
    Plan ranked = new Window(rows, List.of(), order, List.of(numbering(WindowCall.Kind.RANK)));
    Expr rank = new Expr.Field(columns.size(), DataType.BIGINT);
    Expr place = offset == null ? rank : afterOffset(rank, offset);
    Expr kept = Exprs.predicate(Operator.LESS_OR_EQUAL, place, orElse(fetch, Long.MAX_VALUE));
    return new Plan.Project(new Plan.Filter(ranked, kept), columns);
  }

  private static Expr afterOffset(Expr place, Expr offset) {
    return Exprs.call(Operator.SUBTRACT, DataType.BIGINT, place, orElse(offset, 0));
  }

  private static Expr orElse(Expr count, long absent) {
    return Exprs.call(
        Operator.COALESCE, DataType.BIGINT, count, new Expr.Literal(absent, DataType.BIGINT));
  }

  /** The rows that the limit keeps of each partition. */
  static Plan limit(Plan rows, List<Expr> partition, List<OrderKey> order, Plan.Limit limit) {
    Expr place = new Expr.Field(rows.types().size(), DataType.BIGINT);
    List<Expr> kept = new ArrayList<>();
    if (limit.offset() != null) {
      place = afterOffset(place, limit.offset());
      kept.add(Exprs.predicate(Operator.GREATER, place, new Expr.Literal(0L, DataType.BIGINT)));
    }
    if (limit.fetch() != null) {
      kept.add(
          Exprs.predicate(Operator.LESS_OR_EQUAL, place, orElse(limit.fetch(), Long.MAX_VALUE)));
    }
    return new Plan.Project(
        Plans.filter(append(rows, partition, order), kept), Exprs.fields(rows.types()));
  }
}
