package io.bennu.planner;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableName;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.Unnest;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WorkTable;
import io.bennu.api.type.DataType;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Traces each column of a result back to the table column that it shows, if any. */
public final class ResultColumns implements Plan.Visitor<List<ResultColumns.Origin>> {
  private static final Origin COMPUTED = new Origin(true, null, null);
  private static final Origin NEVER_NULL = new Origin(false, null, null);

  /** Where a column comes from. */
  public record Origin(
      boolean nullable, @Nullable TableName table, @Nullable Column column) {}

  private ResultColumns() {}

  public static List<ResultColumn> of(Binder.Bound query) {
    List<Origin> origins = query.plan().accept(new ResultColumns());
    List<DataType> types = query.plan().types();
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Origin origin = origins.get(i);
      boolean open = origin.column == null && types.get(i).equals(Types.OPEN);
      columns.add(new ResultColumn(
          query.labels().get(i),
          open ? DataType.VARCHAR : types.get(i),
          origin.nullable,
          origin.table,
          origin.column));
    }
    return List.copyOf(columns);
  }

  @Override
  public List<Origin> scan(Plan.Scan scan) {
    if (scan.extent() instanceof Extent.Changes || scan.extent() instanceof Extent.ChangePosition) {
      return Lists.map(scan.columns(), c -> c.nullable() ? COMPUTED : NEVER_NULL);
    }
    TableName table = scan.table().name();
    return Lists.map(scan.columns(), c -> new Origin(c.nullable(), table, c));
  }

  @Override
  public List<Origin> rows(Plan.Rows rows) {
    return computed(rows);
  }

  @Override
  public List<Origin> filter(Plan.Filter filter) {
    return filter.input().accept(this);
  }

  @Override
  public List<Origin> project(Plan.Project project) {
    return trace(project.expressions(), project.input());
  }

  @Override
  public List<Origin> aggregate(Plan.Aggregate aggregate) {
    return Lists.concat(
        trace(aggregate.keys(), aggregate.input()),
        Lists.map(
            aggregate.calls(),
            call -> call.kind() == AggregateCall.Kind.COUNT ? NEVER_NULL : COMPUTED));
  }

  @Override
  public List<Origin> sort(Plan.Sort sort) {
    return sort.input().accept(this);
  }

  @Override
  public List<Origin> limit(Plan.Limit limit) {
    return limit.input().accept(this);
  }

  @Override
  public List<Origin> join(Plan.Join join) {
    boolean full = join.type() == Plan.JoinType.FULL;
    return Lists.concat(
            side(join.left(), full || join.type() == Plan.JoinType.RIGHT),
            side(join.right(), full || join.type() == Plan.JoinType.LEFT))
        .subList(0, join.types().size());
  }

  @Override
  public List<Origin> concat(Plan.Concat concat) {
    return computed(concat);
  }

  @Override
  public List<Origin> window(Window window) {
    return extended(window);
  }

  @Override
  public List<Origin> unnest(Unnest unnest) {
    return extended(unnest);
  }

  @Override
  public List<Origin> expand(Expand expand) {
    return computed(expand);
  }

  @Override
  public List<Origin> recursive(Recursive recursive) {
    return computed(recursive);
  }

  @Override
  public List<Origin> workTable(WorkTable workTable) {
    return computed(workTable);
  }

  /** For a node that adds columns after those of its input. */
  private List<Origin> extended(Plan.Unary node) {
    return Stream.concat(node.input().accept(this).stream(), Stream.generate(() -> COMPUTED))
        .limit(node.types().size())
        .toList();
  }

  private List<Origin> side(Plan input, boolean padded) {
    return Lists.map(input.accept(this), o -> padded ? new Origin(true, o.table, o.column) : o);
  }

  private List<Origin> trace(List<Expr> expressions, Plan input) {
    List<Origin> origins = input.accept(this);
    return Lists.map(expressions, expr -> {
      if (expr instanceof Expr.Field field) {
        return origins.get(field.index());
      }
      return expr instanceof Expr.Literal literal && literal.value() != null
          ? NEVER_NULL
          : COMPUTED;
    });
  }

  private static List<Origin> computed(Plan plan) {
    return Lists.map(plan.types(), type -> COMPUTED);
  }
}
