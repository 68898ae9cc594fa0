package io.bennu.api.guard;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Conditions;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link TableView} that a user has a grant on, with the views beneath it folded in. */
final class LentView {
  private final TableView view;
  private final Rights rights;
  private final TableSchema table;
  private final Map<Integer, Column> added = new LinkedHashMap<>();
  private final Set<Integer> dropped = new HashSet<>();
  private final List<RowExpression> filters = new ArrayList<>();
  private final Map<Integer, TableView.FixedValue> fixed = new LinkedHashMap<>();
  private final Set<Integer> shown = new HashSet<>();
  private final boolean standsAlone;
  private final boolean goesByValues;
  private boolean writable = true;

  /** Finds the rows that it does not show. Made at first use. */
  private @Nullable KeyProbe others;

  LentView(TableView view, Sight sight) {
    this.view = view;
    this.rights = sight.rights;
    this.table = sight.catalog.ofOrigin(view.tableId());
    fold(view, sight.catalog);
    table.columns().stream().filter(this::isShown).forEach(column -> shown.add(column.id()));
    standsAlone = !sight.readsWhole(table) || view.parentId() != view.tableId();
    goesByValues = !writable
        || !fixed.keySet().stream()
            .allMatch(id -> table.column(id).filter(Column::isKey).isPresent());
  }

  private void fold(TableView each, GuardedCatalog catalog) {
    if (each.parentId() != each.tableId()) {
      if (!(catalog.object(each.parentId()) instanceof TableView parent)) {
        throw SchemaRules.staleObject();
      }
      fold(parent, catalog);
    }
    dropped.addAll(each.droppedColumnIds());
    added.keySet().removeAll(each.droppedColumnIds());
    each.columns().forEach(column -> added.put(column.id(), column));
    each.fixed().forEach(value -> fixed.putIfAbsent(value.columnId(), value));
    if (each.filter() != null) {
      filters.add(each.filter());
    }
    writable &= each.writable();
  }

  private boolean isShown(Column column) {
    return column.isKey()
        || added.containsKey(column.id())
        || (!column.hidden() && !dropped.contains(column.id()));
  }

  TableName name() {
    return view.name();
  }

  /** As {@link TableView#tableId}. */
  long tableId() {
    return view.tableId();
  }

  /** Today's. */
  TableSchema table() {
    return table;
  }

  boolean lends(Privilege privilege) {
    return rights.onView(privilege, view);
  }

  boolean shows(int columnId) {
    return shown.contains(columnId);
  }

  boolean isWritable() {
    return writable;
  }

  Collection<TableView.FixedValue> fixed() {
    return fixed.values();
  }

  /** Whether a row's key does not tell if the view shows it. */
  boolean goesByValues() {
    return goesByValues;
  }

  /** Refuses a key whose row the view does not show. The commit must conflict if that changes. */
  void requireNoOtherRows(Batch rows, Store store, Snapshot readAt) {
    if (others == null) {
      Expr hidden = Conditions.test(Operator.NOT, Conditions.test(Operator.IS_TRUE, condition()));
      others = new KeyProbe(store, table, scan -> where(scan.withColumns(List.of()), hidden));
    }
    others.find(rows, readAt, found -> {
      throw SqlError.NOT_PERMITTED.with(
          "One of the keys is that of a row which view " + name() + " does not show.");
    });
  }

  /** Whether the user is shown {@link #alone} in its place. */
  boolean standsAlone() {
    return standsAlone;
  }

  /** What each of its rows passes. Its fields are the ids of columns that the view shows. */
  Expr condition() {
    return Conditions.and(Lists.map(filters, RowExpression::expr));
  }

  /** The same view over nothing but {@link #rows}. */
  TableView alone() {
    String sql = filters.stream()
        .map(RowExpression::sql)
        .map(text -> filters.size() > 1 ? "(" + text + ")" : text)
        .collect(Collectors.joining(" AND "));
    return new TableView(
        view.id(),
        view.version(),
        view.tenant(),
        view.name(),
        view.tableId(),
        view.tableId(),
        ShownCatalog.rowsOf(view.name()),
        List.copyOf(added.values()),
        List.of(),
        filters.isEmpty() ? null : new RowExpression(sql, condition()),
        List.copyOf(fixed()),
        writable);
  }

  /** A version of its table, with only the view's columns and under a name that it gives. */
  TableSchema rows(TableSchema version) {
    SchemaBuilder rows = new SchemaBuilder(version).name(ShownCatalog.rowsOf(view.name()));
    version.columns().stream()
        .filter(column -> !shows(column.id()))
        .forEach(column -> rows.remove(column.id()));
    return rows.dropUnseenFamilies().build();
  }

  /** The rows of the scan that pass the condition, whose fields are column ids. */
  static Plan where(Plan.Scan scan, Expr condition) {
    List<Column> read = new ArrayList<>(scan.columns());
    Map<Integer, Integer> places = new HashMap<>();
    for (int id : Conditions.fields(condition)) {
      places.put(id, read.size());
      read.add(scan.table().column(id).orElseThrow(SchemaRules::staleObject));
    }
    Expr placed = new RowExpression("", condition)
        .mapFields(field -> new Expr.Field(requireNonNull(places.get(field.index())), field.type()))
        .expr();
    List<Expr> asked = IntStream.range(0, scan.columns().size())
        .<Expr>mapToObj(place -> new Expr.Field(place, read.get(place).type()))
        .toList();
    return new Plan.Project(new Plan.Filter(scan.withColumns(List.copyOf(read)), placed), asked);
  }
}
