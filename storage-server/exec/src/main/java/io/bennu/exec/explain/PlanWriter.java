package io.bennu.exec.explain;

import io.bennu.api.admin.Measures;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WorkTable;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.join.JoinMethod;
import io.bennu.exec.measure.Meters;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one plan as an indented tree. Each line of an operator ends with where it runs. */
public final class PlanWriter {
  /** An operator's line and details, the names of its columns, and its inputs. */
  private record Entry(Plan plan, List<String> lines, List<String> columns, List<Entry> inputs) {}

  private final long before;
  private final Meters meters;
  private final @Nullable Bindings bindings;

  public PlanWriter(long before, @Nullable Object @Nullable [] parameters, Meters meters) {
    this.meters = meters;
    this.before = before;
    this.bindings = parameters == null ? null : new Bindings(parameters);
  }

  public List<String> write(Plan plan) {
    List<String> lines = new ArrayList<>();
    write(describe(plan, false), "", lines);
    return lines;
  }

  private void write(Entry entry, String indent, List<String> out) {
    Measures measures = meters.of(entry.plan);
    out.add(indent
        + entry.lines.get(0)
        + (entry.plan.portable() ? " [store]" : " [driver]")
        + MeasureText.summary(measures));
    Stream.concat(entry.lines.stream().skip(1), MeasureText.details(measures).stream())
        .forEach(detail -> out.add(indent + "    " + detail));
    entry.inputs.forEach(input -> write(input, indent + "  ", out));
  }

  /** With {@code sought}, a lookup join gives the keys to the scan at the plan's left end. */
  private Entry describe(Plan plan, boolean sought) {
    boolean seeks =
        plan instanceof Plan.Join join && JoinMethod.of(join, part -> false) == JoinMethod.LOOKUP;
    List<Entry> inputs = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      inputs.add(describe(input, inputs.isEmpty() ? sought : seeks));
    }
    return plan.accept(new Describer(inputs, sought));
  }

  private final class Describer implements Plan.Visitor<Entry> {
    private final List<Entry> inputs;
    private final boolean sought;

    /** The columns of all inputs, side by side. */
    private final List<String> names;

    private final ExprText text;
    private final CallText callText;

    Describer(List<Entry> inputs, boolean sought) {
      this.sought = sought;
      this.inputs = inputs;
      this.names = inputs.stream().flatMap(input -> input.columns.stream()).toList();
      this.text = new ExprText(names, bindings);
      this.callText = new CallText(text);
    }

    private Entry entry(Plan plan, String line, List<String> columns) {
      return new Entry(plan, List.of(line), columns, inputs);
    }

    @Override
    public Entry scan(Plan.Scan scan) {
      List<String> columns =
          scan.columns().stream().map(column -> name(scan.table(), column)).toList();
      return new Entry(scan, ScanText.of(scan, sought, before, bindings), columns, inputs);
    }

    private static String name(TableSchema table, Column column) {
      if (PseudoColumns.isWriteTime(column)) {
        return "WRITETIME(" + column.name() + ")";
      }
      boolean shared = !column.isKey()
          && table.columns().stream()
                  .filter(other -> other.name().equals(column.name()))
                  .count()
              > 1;
      return shared ? column.family() + "." + column.name() : column.name();
    }

    @Override
    public Entry rows(Plan.Rows rows) {
      String line = rows.rows().isEmpty() ? "NO ROWS" : "VALUES " + tuples(rows.rows());
      return entry(rows, line, numbered(rows));
    }

    private String tuples(List<List<Expr>> rows) {
      return ExprText.some(rows, row -> "(" + ExprText.some(row, text::of, ", ") + ")", ", ");
    }

    private static List<String> numbered(Plan plan) {
      return IntStream.rangeClosed(1, plan.types().size())
          .mapToObj(i -> "COLUMN" + i)
          .toList();
    }

    @Override
    public Entry filter(Plan.Filter filter) {
      return entry(filter, "FILTER BY " + text.of(filter.condition()), names);
    }

    @Override
    public Entry project(Plan.Project project) {
      List<String> columns = project.expressions().stream().map(text::of).toList();
      return entry(
          project, "PROJECT " + String.join(", ", columns), asNames(project.expressions()));
    }

    private List<String> asNames(List<Expr> expressions) {
      return expressions.stream().map(text::nameOf).toList();
    }

    @Override
    public Entry aggregate(Plan.Aggregate aggregate) {
      List<String> keys = asNames(aggregate.keys());
      List<String> calls = aggregate.calls().stream().map(callText::of).toList();
      String line = (calls.isEmpty() ? "DISTINCT" : "AGGREGATE " + String.join(", ", calls))
          + (keys.isEmpty()
              ? ""
              : (calls.isEmpty() ? " " : " GROUP BY ") + String.join(", ", keys));
      return entry(aggregate, line, Stream.concat(keys.stream(), calls.stream()).toList());
    }

    @Override
    public Entry sort(Plan.Sort sort) {
      String keys = sort.keys().stream()
          .map(key -> CallText.sortKey(names.get(key.field()), key.descending(), key.nullsFirst()))
          .collect(Collectors.joining(", "));
      return entry(sort, "SORT BY " + keys, names);
    }

    @Override
    public Entry limit(Plan.Limit limit) {
      Expr fetch = limit.fetch();
      Expr offset = limit.offset();
      String line = "LIMIT " + (fetch == null ? "ALL" : text.of(fetch))
          + (offset == null ? "" : " OFFSET " + text.of(offset));
      if (fetch == null || !(limit.input() instanceof Plan.Sort)) {
        return entry(limit, line, names);
      }
      Entry sort = inputs.get(0);
      String top = "TOP-N" + sort.lines.get(0).substring("SORT".length()) + " " + line;
      return new Entry(limit, List.of(top), names, sort.inputs);
    }

    @Override
    public Entry join(Plan.Join join) {
      ExprText right = new ExprText(inputs.get(1).columns, bindings);
      StringJoiner on = new StringJoiner(" AND ", " ON ", "").setEmptyValue("");
      for (Plan.JoinKey key : join.keys()) {
        on.add(text.of(key.left())
            + (key.nullsMatch() ? " IS NOT DISTINCT FROM " : " = ")
            + right.of(key.right()));
      }
      Expr residual = join.residual();
      if (residual != null) {
        on.add(join.keys().isEmpty() ? text.of(residual) : "(" + text.of(residual) + ")");
      }
      JoinMethod method = JoinMethod.of(join, plan -> false);
      List<String> lines = new ArrayList<>();
      lines.add(join.type() + " " + method.name().replace('_', ' ') + " JOIN" + on);
      if (method == JoinMethod.HASH
          && Set.of(Plan.JoinType.INNER, Plan.JoinType.RIGHT, Plan.JoinType.SEMI)
              .contains(join.type())
          && JoinMethod.canSeek(join.left(), JoinMethod.leftKeys(join), plan -> false)) {
        lines.add("if the keys are few, the first input is read by KEY LOOKUP");
      }
      return new Entry(join, lines, names.subList(0, join.types().size()), inputs);
    }

    @Override
    public Entry concat(Plan.Concat concat) {
      return entry(concat, "UNION ALL", inputs.get(0).columns);
    }

    @Override
    public Entry window(Window window) {
      return entry(
          window,
          "WINDOW " + callText.of(window),
          Stream.concat(names.stream(), window.calls().stream().map(callText::name))
              .toList());
    }

    @Override
    public Entry expand(Expand expand) {
      return entry(
          expand,
          "EXPAND " + tuples(expand.projections()),
          asNames(expand.projections().get(0)));
    }

    @Override
    public Entry unnest(Unnest unnest) {
      List<String> columns = new ArrayList<>(names);
      unnest.arrays().forEach(array -> columns.add("ELEMENT(" + text.of(array) + ")"));
      columns.add("ORDINALITY");
      String line = (unnest.outer() ? "OUTER UNNEST " : "UNNEST ") + callText.list(unnest.arrays());
      return entry(unnest, line, columns);
    }

    @Override
    public Entry recursive(Recursive recursive) {
      String line = recursive.distinct() ? "RECURSIVE UNION" : "RECURSIVE UNION ALL";
      return entry(recursive, line, inputs.get(0).columns);
    }

    @Override
    public Entry workTable(WorkTable table) {
      return entry(table, "ROWS OF THE ROUND BEFORE", numbered(table));
    }
  }
}
