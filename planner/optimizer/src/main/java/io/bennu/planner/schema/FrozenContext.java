package io.bennu.planner.schema;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.parser.SqlNames;
import io.bennu.parser.StatementParser;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.describe.ColumnText;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;

/**
 * Shows a view's query only the columns that it used when it was made, so that a column added or
 * renamed since can neither widen its {@code *} nor capture one of its names.
 */
final class FrozenContext extends ViewContext {
  private final QueryView view;
  private final List<ObjectVersion> via = new ArrayList<>();
  private final NavigableMap<Integer, SqlIdentifier> written = new TreeMap<>();
  private final Map<TableName, Relation> today = new HashMap<>();
  private final Map<TableName, List<Column>> shown = new HashMap<>();
  private int tableCount;

  FrozenContext(PlanningContext outer, QueryView view, boolean needsRows) {
    super(outer, view.name(), needsRows);
    this.view = view;
    if (outer instanceof FrozenContext around) {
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

  /** A tenant's sequence or function that has come to hide the view's does not take its place. */
  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    if (!kind.canBeHidden()) {
      return super.object(kind, name);
    }
    PlanningContext session = session(outer);
    return session
        .object(kind, name)
        .flatMap(found -> view.dependencies().stream().anyMatch(used -> used.id() == found.id())
            ? Optional.of(found)
            : global(found, session));
  }

  @Override
  void noteTableName(SqlIdentifier name) {
    written.put(KeptSql.start(name), name);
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
    today.put(relation.name(), relation);
    shown.put(relation.name(), columns);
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

  int tableCount() {
    return tableCount;
  }

  /**
   * The query, once it is bound, with a subquery of the old columns in the place of each table
   * whose new ones it would pick up.
   */
  String currentSql() {
    ColumnUse use = new ColumnUse(view.sql(), view.defaultSchema());
    StringBuilder sql = new StringBuilder(view.sql());
    for (SqlIdentifier name : written.descendingMap().values()) {
      Relation relation = today.get(StatementParser.tableName(name, view.defaultSchema()));
      DynamicItem item = use.dynamicItem(name).orElse(null);
      if (relation == null || (item == null && !use.isBare(name))) {
        continue; // A system table, or a name that no subquery can stand for.
      }
      List<Column> old = shown.getOrDefault(relation.name(), List.of());
      if (old.isEmpty() || old.containsAll(use.of(relation))) {
        continue;
      }
      ColumnText columns = new ColumnText(relation);
      if (item != null) {
        sql.replace(KeptSql.start(name), item.end(), item.narrowed(view.sql(), old, columns));
      } else {
        sql.replace(
            KeptSql.start(name),
            KeptSql.end(name),
            "(SELECT " + old.stream().map(columns::name).collect(Collectors.joining(", "))
                + " FROM " + SqlNames.name(relation.name()) + ")"
                + (use.hasAlias(name)
                    ? ""
                    : " AS " + SqlNames.name(relation.name().name())));
      }
    }
    return sql.toString();
  }
}
