package io.bennu.exec.explain;

import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.keys.KeySelector;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names the way that a scan finds its rows. */
final class ScanKind {
  /** One alternative of a filter: the parts that it fixes, and all those that it limits. */
  private record Shape(long fixed, long limited) {}

  private ScanKind() {}

  /** By the keys that are selected if the values are known, and else by the filter's form. */
  static String of(Plan.Scan scan, @Nullable Bindings bindings) {
    Expr filter = scan.keyFilter();
    if (scan.extent() instanceof Extent.Changes || scan.extent() instanceof Extent.ChangePosition) {
      return "CHANGE FEED";
    } else if (filter == null) {
      return "FULL SCAN";
    } else if (bindings == null && hasParameter(filter)) {
      return byShape(shapes(filter), scan.table().key().size());
    }
    KeySelection keys = new KeySelector(scan.table(), filter)
        .select(bindings == null ? new Bindings(null) : bindings)
        .keys();
    if (keys instanceof KeySelection.Points points) {
      return pointGet(points.keys().size());
    }
    KeySelection.Ranges ranges = (KeySelection.Ranges) keys;
    if (ranges.skips() != null) {
      return "SKIP SCAN";
    }
    return keys.equals(KeySelection.ALL)
        ? "FULL SCAN"
        : rangeScan(ranges.ranges().size());
  }

  private static String pointGet(long keys) {
    return "POINT GET of " + keys + (keys == 1 ? " key" : " keys");
  }

  /** Phoenix also calls it a skip scan when it jumps from range to range. */
  private static String rangeScan(long ranges) {
    return ranges == 1 ? "RANGE SCAN" : "SKIP SCAN of " + ranges + " ranges";
  }

  private static boolean hasParameter(Expr expr) {
    return expr instanceof Expr.Parameter
        || expr.operands().stream().anyMatch(ScanKind::hasParameter);
  }

  private static String byShape(Map<Shape, Double> shapes, int parts) {
    boolean points = true;
    double count = 0;
    for (Map.Entry<Shape, Double> entry : shapes.entrySet()) {
      int leading = Long.numberOfTrailingZeros(~entry.getKey().fixed);
      if (entry.getKey().limited >>> leading > 1) {
        return "SKIP SCAN";
      }
      points &= leading == parts;
      count += entry.getValue();
    }
    if (shapes.containsKey(new Shape(0, 0))) {
      return "FULL SCAN";
    }
    if (Double.isInfinite(count)) {
      return points ? "POINT GET of the keys in an array" : "SKIP SCAN";
    }
    // The alternatives of a row value comparison each have a shape of their own, and touch.
    return points
        ? pointGet((long) count)
        : rangeScan(Collections.min(shapes.values()).longValue());
  }

  /** How many alternatives of each shape the filter has. */
  private static Map<Shape, Double> shapes(Expr filter) {
    if (Exprs.isConstant(filter)) {
      return Map.of(new Shape(0, 0), 1.0);
    } else if (Exprs.testsFieldInArray(filter)) {
      long part = 1L << ((Expr.Field) filter.operands().get(0)).index();
      return Map.of(new Shape(part, part), Double.POSITIVE_INFINITY);
    }
    Expr.Call call = (Expr.Call) filter;
    Operator operator = call.operator();
    if (operator != Operator.AND && operator != Operator.OR) {
      long part = 1L << ((Expr.Field) call.operands().get(0)).index();
      boolean fixes =
          operator == Operator.EQUAL || operator == Operator.IN || operator == Operator.IS_NULL;
      double count = operator == Operator.IN ? call.operands().size() - 1 : 1;
      return Map.of(new Shape(fixes ? part : 0, part), count);
    }
    Map<Shape, Double> result = new HashMap<>();
    for (Expr operand : call.operands()) {
      Map<Shape, Double> term = shapes(operand);
      if (operator == Operator.OR || result.isEmpty()) {
        term.forEach((shape, count) -> result.merge(shape, count, Double::sum));
      } else {
        Map<Shape, Double> earlier = Map.copyOf(result);
        result.clear();
        earlier.forEach((a, aCount) -> term.forEach((b, bCount) -> result.merge(
            new Shape(a.fixed | b.fixed, a.limited | b.limited), aCount * bCount, Double::sum)));
      }
    }
    return result;
  }
}
