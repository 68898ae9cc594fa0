package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.ReadView;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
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

  NaivePlans(MemoryTable table, Object[] parameters) {
    this.table = table;
    this.exprs = new NaiveExprs(parameters);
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
            aggregate.calls().stream().map(call -> aggregate(call, rows)).toList()))
        .toList();
  }

  private Object aggregate(AggregateCall call, List<List<Object>> rows) {
    Set<String> seen = new HashSet<>();
    List<Object> values = rows.stream()
        .filter(row -> exprs.holds(call.filter(), row))
        .map(row -> call.argument() == null ? 1L : exprs.evaluate(call.argument(), row))
        .filter(
            value -> value != null && (seen.add(Build.print(Build.row(value))) || !call.distinct()))
        .toList();
    if (call.kind() == AggregateCall.Kind.COUNT) {
      return (long) values.size();
    } else if (values.isEmpty()) {
      return null;
    }
    DataType type = call.type();
    Comparator<Object> order = (a, b) -> NaiveExprs.compare(a, type, b, type);
    return switch (call.kind()) {
      case MIN -> Collections.min(values, order);
      case MAX -> Collections.max(values, order);
      case SUM -> Values.cast(type, sum(values));
      default ->
        Values.cast(
            type, NaiveExprs.arithmetic(Operator.DIVIDE, type, sum(values), (long) values.size()));
    };
  }

  private static Object sum(List<Object> values) {
    BigDecimal exact = BigDecimal.ZERO;
    double notFinite = 0;
    for (Object value : values) {
      if (value instanceof Double number && !Double.isFinite(number)) {
        notFinite += number;
      } else {
        exact = exact.add(
            value instanceof Double number ? new BigDecimal(number) : NaiveExprs.decimal(value));
      }
    }
    return values.get(0) instanceof Double ? (Object) (exact.doubleValue() + notFinite) : exact;
  }

  @Override
  public List<List<Object>> sort(Plan.Sort sort) {
    Comparator<List<Object>> order = Comparator.comparingInt(List::size);
    for (Plan.SortKey key : sort.keys()) {
      DataType type = sort.types().get(key.field());
      Comparator<Object> values =
          (a, b) -> NaiveExprs.compare(a, type, b, type) * (key.descending() ? -1 : 1);
      order = order.thenComparing(
          row -> row.get(key.field()),
          key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return sort.input().accept(this).stream().sorted(order).toList();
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

  /**
   * Asserts that the product gives the same rows. False if the plan fails here, and so is no test.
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
    assertThat(print.apply(Build.run(plan, table, parameters)))
        .as(() -> plan.types() + "\n"
            + String.join("\n", PlanText.describe(plan, ReadView.UNBOUNDED, parameters)))
        .isEqualTo(print.apply(expected));
    return true;
  }
}
