package io.bennu.planner.schema;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.Fragment;
import io.bennu.parser.SqlText;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.bind.Columns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Binds the query of a view. */
public final class QueryViews {
  private QueryViews() {}

  /** The view's query, written so that a new view of it would mean the same today. */
  public static String currentSql(QueryView view, PlanningContext context) {
    SqlText text = new SqlText(view.sql(), false);
    FrozenContext frozen = new FrozenContext(context, view, false);
    new Binder(text, 0, frozen).query(Fragment.parseQuery(text));
    return frozen.currentSql();
  }

  static Relation.Computed expand(
      QueryView view, PlanningContext context, int parameterCount, boolean needsRows) {
    SqlText text = new SqlText(view.sql(), false);
    FrozenContext frozen = new FrozenContext(context, view, needsRows);
    Binder.Bound bound;
    try {
      bound = new Binder(text, parameterCount, frozen).query(Fragment.parseQuery(text));
    } catch (BennuException e) {
      throw context instanceof ViewContext ? e : e.at("View " + view.name());
    }
    Plan plan = settled(bound);
    List<DataType> types = plan.types();
    List<String> names = view.columnNames();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      // A star gives fewer columns to a tenant, or to a read of the past.
      int place =
          types.size() == names.size() ? i : names.indexOf(bound.labels().get(i));
      if (place < 0) {
        throw SqlError.UNKNOWN_COLUMN.with("View " + view.name() + " reads a column that this"
            + " connection does not see: the tenant's, or one newer than its CurrentSCN.");
      }
      columns.add(Relation.Computed.column(place, names.get(place), types.get(i)));
    }
    return Relation.Computed.of(
        view.name(), List.copyOf(columns), plan, Math.max(frozen.tableCount(), leaves(plan)));
  }

  /** A column that is a bare NULL becomes text. */
  static Plan settled(Binder.Bound bound) {
    return Columns.settle(
        bound.plan(), Collections.nCopies(bound.labels().size(), DataType.VARCHAR));
  }

  private static int leaves(Plan plan) {
    return Math.max(1, plan.inputs().stream().mapToInt(QueryViews::leaves).sum());
  }
}
