package io.bennu.planner.write;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WorkTable;
import io.bennu.api.type.DataType;
import io.bennu.planner.ResultColumns;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.bind.Trees;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans RETURNING as a query of the target, and then puts the written rows in its place. */
final class ReturningPlanner {
  /** Tells the target's scans from those of a subquery on the same table. */
  private static final List<ObjectVersion> MARK = List.of(new ObjectVersion(-1, 0));

  private final Planning planning;
  private final List<Column> visible;
  private final BitSet used = new BitSet();
  private final Binder.@Nullable Bound bound;

  ReturningPlanner(Target target, Planning planning) {
    this.planning = planning;
    Relation.Stored relation = target.relation;
    visible = relation.columns();
    if (target.returning().isEmpty()) {
      bound = null;
      return;
    }
    Relation written =
        new Relation.Stored(relation.name(), relation.table(), visible, null, Map.of(), MARK, true);
    bound = planning.binder().query(Trees.select(target.returning(), target.from(written), null));
    noteUse(bound.plan());
    requireRowByRow(bound.plan());
    if (used.length() > visible.size()) {
      throw SqlError.UNSUPPORTED.with(
          "RETURNING runs before the commit, so its rows have no timestamp yet. Select LAST_COMMIT_TIMESTAMP() afterwards.");
    }
  }

  private void noteUse(Plan plan) {
    if (plan instanceof Plan.Project project && isTarget(project.input())) {
      used.or(Exprs.usedFields(project.expressions()));
    } else if (isTarget(plan)) {
      used.set(0, visible.size());
    } else {
      plan.inputs().forEach(this::noteUse);
    }
  }

  private static void requireRowByRow(Plan plan) {
    if (plan instanceof Plan.Aggregate || plan instanceof Window) {
      throw SqlError.INVALID_SQL.with(
          "RETURNING gives a row for each row written, so it takes no aggregate or window function.");
    } else if (plan instanceof Plan.Project project) {
      requireRowByRow(project.input());
    }
  }

  private static boolean isTarget(Plan plan) {
    return plan instanceof Plan.Scan scan && scan.via().equals(MARK);
  }

  /** The columns that it reads. */
  List<Column> columns() {
    return used.stream().mapToObj(visible::get).toList();
  }

  /** Null if the statement has no RETURNING. */
  @Nullable
  Returning plan(List<Integer> before) {
    return bound == null
        ? null
        : new Returning(
            SequenceUse.place(planning.parameters().optimize(overWrittenRows(bound.plan()))),
            ResultColumns.of(bound),
            columns(),
            before);
  }

  private Plan overWrittenRows(Plan plan) {
    if (!isTarget(plan)) {
      return plan.withInputs(plan.inputs().stream().map(this::overWrittenRows).toList());
    }
    List<Expr> row = new ArrayList<>();
    int field = 0;
    for (int i = 0; i < visible.size(); i++) {
      DataType type = visible.get(i).type();
      row.add(used.get(i) ? new Expr.Field(field++, type) : new Expr.Literal(null, type));
    }
    return new Plan.Project(
        new WorkTable(Returning.ROWS, columns().stream().map(Column::type).toList()), row);
  }
}
