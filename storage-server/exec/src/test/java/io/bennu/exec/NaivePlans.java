package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WorkTable;
import io.bennu.exec.spill.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs plans on lists of boxed rows, with nested loops. */
final class NaivePlans implements Plan.Visitor<List<List<Object>>> {
  private final MemoryTable table;
  private final NaiveExprs exprs;
  private final NaiveAggregates aggregates;
  private final Map<Integer, List<List<Object>>> workTables = new HashMap<>();

  NaivePlans(MemoryTable table, Object[] parameters) {
    this.table = table;
    this.exprs = new NaiveExprs(parameters);
    this.aggregates = new NaiveAggregates(exprs);
  }

  private List<Object> evaluate(List<Expr> expressions, List<Object> row) {
    return expressions.stream().map(expr -> exprs.evaluate(expr, row)).toList();
  }

  private static List<Object> joined(List<Object> left, List<Object> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }

  @Override
  public List<List<Object>> scan(Plan.Scan scan) {
    List<List<Object>> rows = table.rows();
    if (scan.direction() == Plan.Direction.REVERSE) {
      Collections.reverse(rows);
    }
    return rows.stream()
        .filter(row -> exprs.holds(scan.keyFilter(), row))
        .map(row -> scan.columns().stream().map(column -> row.get(column.id())).toList())
        .toList();
  }

  @Override
  public List<List<Object>> rows(Plan.Rows rows) {
    return rows.rows().stream().map(row -> evaluate(row, List.of())).toList();
  }

  @Override
  public List<List<Object>> filter(Plan.Filter filter) {
    return filter.input().accept(this).stream()
        .filter(row -> exprs.holds(filter.condition(), row))
        .toList();
  }

  @Override
  public List<List<Object>> project(Plan.Project project) {
    return project.input().accept(this).stream()
        .map(row -> evaluate(project.expressions(), row))
        .toList();
  }

  @Override
  public List<List<Object>> aggregate(Plan.Aggregate aggregate) {
    Map<String, List<List<Object>>> groups = new HashMap<>(aggregate.input().accept(this).stream()
        .collect(Collectors.groupingBy(row -> Build.print(evaluate(aggregate.keys(), row)))));
    if (aggregate.keys().isEmpty()) {
      groups.putIfAbsent("", List.of());
    }
    return groups.values().stream()
        .map(rows -> joined(
            evaluate(aggregate.keys(), rows.isEmpty() ? List.of() : rows.get(0)),
            aggregate.calls().stream().map(call -> aggregates.of(call, rows)).toList()))
        .toList();
  }

  @Override
  public List<List<Object>> sort(Plan.Sort sort) {
    List<OrderKey> keys = sort.keys().stream()
        .map(
            key -> new OrderKey(Build.field(sort, key.field()), key.descending(), key.nullsFirst()))
        .toList();
    return sort.input().accept(this).stream().sorted(aggregates.order(keys)).toList();
  }

  @Override
  public List<List<Object>> limit(Plan.Limit limit) {
    return limit.input().accept(this).stream()
        .skip(limit.offset() == null ? 0 : (Long) exprs.evaluate(limit.offset(), List.of()))
        .limit(
            limit.fetch() == null
                ? Long.MAX_VALUE
                : (Long) exprs.evaluate(limit.fetch(), List.of()))
        .toList();
  }

  @Override
  public List<List<Object>> join(Plan.Join join) {
    Plan.JoinType type = join.type();
    List<List<Object>> rights = join.right().accept(this);
    List<List<Object>> result = new ArrayList<>();
    BitSet matchedRights = new BitSet();
    for (List<Object> left : join.left().accept(this)) {
      List<List<Object>> pairs = new ArrayList<>();
      for (int i = 0; i < rights.size(); i++) {
        List<Object> right = rights.get(i);
        if (join.keys().stream().allMatch(key -> matches(key, left, right))
            && exprs.holds(join.residual(), joined(left, right))) {
          pairs.add(joined(left, right));
          matchedRights.set(i);
        }
      }
      if (type == Plan.JoinType.SEMI || type == Plan.JoinType.ANTI) {
        pairs = pairs.isEmpty() == (type == Plan.JoinType.ANTI) ? List.of(left) : List.of();
      } else if (pairs.isEmpty() && (type == Plan.JoinType.LEFT || type == Plan.JoinType.FULL)) {
        pairs.add(joined(left, Collections.nCopies(join.right().types().size(), null)));
      }
      result.addAll(pairs);
    }
    for (int i = 0; i < rights.size(); i++) {
      if (!matchedRights.get(i) && (type == Plan.JoinType.RIGHT || type == Plan.JoinType.FULL)) {
        result.add(joined(Collections.nCopies(join.left().types().size(), null), rights.get(i)));
      }
    }
    return result;
  }

  private boolean matches(Plan.JoinKey key, List<Object> left, List<Object> right) {
    Object a = exprs.evaluate(key.left(), left);
    Object b = exprs.evaluate(key.right(), right);
    return (a == null || b == null)
        ? key.nullsMatch() && a == null && b == null
        : NaiveExprs.compare(a, key.left().type(), b, key.right().type()) == 0;
  }

  @Override
  public List<List<Object>> concat(Plan.Concat concat) {
    return concat.inputs().stream()
        .flatMap(input -> input.accept(this).stream())
        .toList();
  }

  @Override
  public List<List<Object>> window(Window window) {
    return window.input().accept(this).stream()
        .collect(Collectors.groupingBy(row -> Build.print(evaluate(window.partition(), row))))
        .values()
        .stream()
        .flatMap(partition -> NaiveWindows.of(exprs, window, partition))
        .toList();
  }

  @Override
  public List<List<Object>> expand(Expand expand) {
    return expand.input().accept(this).stream()
        .flatMap(row -> expand.projections().stream().map(columns -> evaluate(columns, row)))
        .toList();
  }

  @Override
  public List<List<Object>> unnest(Unnest unnest) {
    List<List<Object>> result = new ArrayList<>();
    for (List<Object> row : unnest.input().accept(this)) {
      List<List<?>> arrays = evaluate(unnest.arrays(), row).stream()
          .<List<?>>map(array -> array == null ? List.of() : (List<?>) array)
          .toList();
      int length = arrays.stream().mapToInt(List::size).max().orElseThrow();
      for (int i = 0; i < Math.max(length, unnest.outer() ? 1 : 0); i++) {
        List<Object> longer = new ArrayList<>(row);
        for (List<?> array : arrays) {
          longer.add(i < array.size() ? array.get(i) : null);
        }
        longer.add(length == 0 ? null : i + 1L);
        result.add(longer);
      }
    }
    return result;
  }

  @Override
  public List<List<Object>> recursive(Recursive recursive) {
    List<List<Object>> result = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Plan part = recursive.seed(); ; part = recursive.step()) {
      List<List<Object>> round = part.accept(this).stream()
          .filter(row -> seen.add(Build.print(row)) || !recursive.distinct())
          .toList();
      if (round.isEmpty()) {
        return result;
      }
      result.addAll(round);
      workTables.put(recursive.id(), round);
    }
  }

  @Override
  public List<List<Object>> workTable(WorkTable workTable) {
    return workTables.get(workTable.id());
  }

  /**
   * Asserts that the product gives the same rows, in memory and when it spills. False if the plan
   * fails here, and so is no test.
   */
  static boolean check(Plan plan, MemoryTable table, Object[] parameters, boolean ordered) {
    List<List<Object>> expected;
    try {
      expected = plan.accept(new NaivePlans(table, parameters));
    } catch (BennuException e) {
      return false;
    }
    Function<List<List<Object>>, List<String>> print = rows -> (ordered
            ? rows.stream().map(Build::print)
            : rows.stream().map(Build::print).sorted())
        .toList();
    List<String> wanted = print.apply(expected);
    // From a row or so to half of the table, at which the operators hold several chunks.
    long tableBytes = table == null ? 0 : 16L * table.rows().size();
    long tiny = tableBytes < 10_000 ? 1 + tableBytes * (wanted.size() % 4) / 3 : tableBytes / 2;
    for (long mostHeld :
        holdsRows(plan) ? List.of(Long.MAX_VALUE, tiny) : List.of(Long.MAX_VALUE)) {
      Workspace workspace = Build.spillingAbove(mostHeld);
      Cursor rows = CompiledPlan.of(plan).in(workspace).open(parameters, table, () -> false);
      assertThat(print.apply(Build.read(rows, plan.types())))
          .as(() -> "Holding " + mostHeld + " bytes: " + plan.types() + "\n"
              + String.join("\n", PlanText.describe(plan, ReadView.UNBOUNDED, parameters)))
          .isEqualTo(wanted);
      assertThat(workspace.budget().reserved(workspace.use())).isZero();
    }
    return true;
  }

  private static boolean holdsRows(Plan plan) {
    return (plan instanceof Plan.Filter || plan instanceof Plan.Project)
        ? holdsRows(plan.inputs().get(0))
        : !plan.inputs().isEmpty();
  }
}
