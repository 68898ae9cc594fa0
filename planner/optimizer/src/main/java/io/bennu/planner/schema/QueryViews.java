package io.bennu.planner.schema;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.Fragment;
import io.bennu.parser.SqlText;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.bind.Columns;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Binds the query of a view. It sees only the columns that it used when it was made, so a column
 * that was added or renamed since can neither widen its {@code *} nor capture one of its names.
 */
final class QueryViews {
  private QueryViews() {}

  static Relation.Computed expand(QueryView view, PlanningContext context, int parameterCount) {
    SqlText text = new SqlText(view.sql(), false);
    Frozen frozen = new Frozen(context, view);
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
      int place = types.size() == names.size() ? i : names.indexOf(bound.labels().get(i));
      if (place < 0) {
        throw SqlError.UNKNOWN_COLUMN.with("View " + view.name() + " reads a column that this"
            + " connection does not see: the tenant's, or one newer than its CurrentSCN.");
      }
      columns.add(Relation.Computed.column(place, names.get(place), types.get(i)));
    }
    return Relation.Computed.of(
        view.name(), List.copyOf(columns), plan, Math.max(frozen.tableCount, leaves(plan)));
  }

  /** A column that is a bare NULL becomes text. */
  static Plan settled(Binder.Bound bound) {
    return Columns.settle(
        bound.plan(), Collections.nCopies(bound.labels().size(), DataType.VARCHAR));
  }

  private static int leaves(Plan plan) {
    return Math.max(1, plan.inputs().stream().mapToInt(QueryViews::leaves).sum());
  }

  private static final class Frozen extends ViewContext {
    private final QueryView view;
    private final List<ObjectVersion> via = new ArrayList<>();
    private int tableCount;

    Frozen(PlanningContext outer, QueryView view) {
      super(outer, view.name());
      this.view = view;
      if (outer instanceof Frozen around) {
        via.addAll(around.via);
      }
      via.add(new ObjectVersion(view.id(), view.version()));
    }

    @Override
    public String defaultSchema() {
      return view.defaultSchema();
    }

    @Override
    public boolean phoenixMode() {
      return false;
    }

    @Override
    Relation admit(long id, Relation relation) {
      Set<Integer> used = Set.copyOf(view.dependencies().stream()
          .filter(dependency -> dependency.id() == id)
          .findFirst()
          .orElseThrow(() -> SqlError.UNKNOWN_TABLE.with(
              relation.name() + " is not the table that had that name when the view was made."))
          .columnIds());
      List<Column> columns =
          relation.columns().stream().filter(column -> used.contains(column.id())).toList();
      if (relation instanceof Relation.Stored stored) {
        tableCount++;
        return narrow(stored, columns.isEmpty() ? unnamed(stored) : columns);
      }
      Relation.Computed computed = (Relation.Computed) relation;
      tableCount += computed.tableCount();
      List<Expr> fields = Exprs.fields(computed.plan().types());
      List<Expr> kept = IntStream.range(0, fields.size())
          .filter(i -> used.contains(computed.columns().get(i).id()))
          .mapToObj(fields::get)
          .toList();
      return Relation.Computed.of(
          computed.name(), columns, new Plan.Project(computed.plan(), kept), computed.tableCount());
    }

    /** A row needs a column, so a query that names none gets one that it cannot name. */
    private static List<Column> unnamed(Relation.Stored stored) {
      Column first = stored.table().key().get(0).column();
      return List.of(new Column(first.id(), "", " ", first.type(), first.nullable(), null));
    }

    private Relation narrow(Relation.Stored stored, List<Column> columns) {
      List<ObjectVersion> all = new ArrayList<>(via);
      all.addAll(stored.via());
      return new Relation.Stored(
          stored.name(),
          stored.table(),
          columns,
          stored.filter(),
          stored.fixed(),
          List.copyOf(all),
          false);
    }
  }
}
