package io.bennu.exec.explain;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The lines of one scan: how it finds its rows, and then its details. */
final class ScanText {
  private ScanText() {}

  static List<String> of(Plan.Scan scan, boolean sought, long before, @Nullable Bindings bindings) {
    TableSchema table = scan.table();
    int buckets = table.options().saltBuckets();
    List<String> lines = new ArrayList<>();
    lines.add((sought ? "KEY LOOKUP" : ScanKind.of(scan, bindings)) + " OVER "
        + (Cells.isCells(table) ? "CELLS OF " : "") + table.name()
        + (scan.direction() == Plan.Direction.REVERSE ? " REVERSE" : "")
        + (buckets > 0 ? " in " + buckets + " salt buckets" : ""));
    Expr filter = scan.keyFilter();
    if (filter != null) {
      ExprText text =
          new ExprText(table.key().stream().map(part -> part.column().name()).toList(), bindings);
      lines.add("keys: " + text.of(filter));
      range(Exprs.flatten(Operator.AND, filter), table.key().size(), text)
          .filter(range -> !sought)
          .ifPresent(range -> lines.add("range: " + range));
    }
    String time = ExtentText.of(scan, before, bindings);
    if (Cells.isCells(table)) {
      lines.add("time: all kept versions" + (time.equals("latest") ? "" : ", " + time));
      return lines;
    }
    List<String> families = Cells.families(table).stream()
        .filter(
            family -> scan.columns().stream().anyMatch(column -> column.family().equals(family)))
        .toList();
    lines.add("families: " + (families.isEmpty() ? "marker only" : String.join(", ", families)));
    lines.add("time: " + time);
    return lines;
  }

  /** As {@code ['a', 20] - ['a', *]}, if the terms are equal leading parts and one range. */
  private static Optional<String> range(List<Expr> terms, int parts, ExprText text) {
    List<String> prefix = new ArrayList<>();
    for (Expr.Call equal = find(terms, 0, Operator.EQUAL, Operator.EQUAL);
        equal != null;
        equal = find(terms, prefix.size(), Operator.EQUAL, Operator.EQUAL)) {
      prefix.add(text.of(equal.operands().get(1)));
    }
    Expr.Call low = find(terms, prefix.size(), Operator.GREATER, Operator.GREATER_OR_EQUAL);
    Expr.Call high = find(terms, prefix.size(), Operator.LESS, Operator.LESS_OR_EQUAL);
    int used = prefix.size() + (low == null ? 0 : 1) + (high == null ? 0 : 1);
    return used < terms.size() || prefix.size() == parts
        ? Optional.empty()
        : Optional.of(bound(prefix, low, text) + " - " + bound(prefix, high, text));
  }

  private static Expr.@Nullable Call find(
      List<Expr> terms, int part, Operator one, Operator other) {
    for (Expr term : terms) {
      if (term instanceof Expr.Call call
          && (call.operator() == one || call.operator() == other)
          && call.operands().get(0) instanceof Expr.Field field
          && field.index() == part) {
        return call;
      }
    }
    return null;
  }

  private static String bound(List<String> prefix, Expr.@Nullable Call limit, ExprText text) {
    StringJoiner values = new StringJoiner(", ", "[", "]");
    prefix.forEach(values::add);
    values.add(limit == null ? "*" : text.of(limit.operands().get(1)));
    boolean excluded = limit != null
        && (limit.operator() == Operator.LESS || limit.operator() == Operator.GREATER);
    return values + (excluded ? " exclusive" : "");
  }
}
