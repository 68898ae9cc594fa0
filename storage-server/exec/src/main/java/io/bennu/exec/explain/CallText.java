package io.bennu.exec.explain;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The text of aggregates, window calls and orders. */
final class CallText {
  private final ExprText text;

  CallText(ExprText text) {
    this.text = text;
  }

  static String sortKey(String name, boolean descending, boolean nullsFirst) {
    return name + (descending ? " DESC" : "") + (nullsFirst ? "" : " NULLS LAST");
  }

  String list(List<Expr> expressions) {
    return expressions.stream().map(text::of).collect(Collectors.joining(", "));
  }

  private String orderBy(List<OrderKey> order) {
    StringJoiner keys = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    order.forEach(
        key -> keys.add(sortKey(text.of(key.value()), key.descending(), key.nullsFirst())));
    return keys.toString();
  }

  String of(AggregateCall call) {
    Expr filter = call.filter();
    return call.kind()
        + (call.distinct() ? "(DISTINCT " : "(")
        + (call.arguments().isEmpty() ? "*" : list(call.arguments()))
        + orderBy(call.order())
        + ")"
        + (filter == null ? "" : " FILTER (WHERE " + text.of(filter) + ")");
  }

  /** Without its frame. */
  String name(WindowCall call) {
    return call instanceof WindowCall.Function function
        ? function.kind() + "(" + list(function.arguments()) + ")"
            + (function.ignoreNulls() ? " IGNORE NULLS" : "")
        : of(((WindowCall.Aggregate) call).call());
  }

  String of(Window window) {
    String calls = window.calls().stream()
        .map(call -> name(call) + frame(call.frame()))
        .collect(Collectors.joining(", "));
    return calls
        + (window.partition().isEmpty() ? "" : " PARTITION BY " + list(window.partition()))
        + orderBy(window.order());
  }

  private String frame(Frame frame) {
    if (frame.equals(Frame.DEFAULT)) {
      return "";
    }
    return " " + frame.unit() + " BETWEEN " + bound(frame, frame.start()) + " AND "
        + bound(frame, frame.end())
        + (frame.exclusion() == Frame.Exclusion.NO_OTHERS
            ? ""
            : " EXCLUDE " + frame.exclusion().name().replace('_', ' '));
  }

  private String bound(Frame frame, Frame.Bound bound) {
    Expr offset = bound.offset();
    if (offset == null) {
      return bound.side() == Frame.Side.CURRENT_ROW ? "CURRENT ROW" : "UNBOUNDED " + bound.side();
    }
    return text.of(offset) + (frame.unit() == Frame.Unit.RANGE ? "" : " " + bound.side());
  }
}
