package io.bennu.planner.schema;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays a view of one table over its parent. */
final class TableViews {
  private TableViews() {}

  /** Under CurrentSCN the parent is that of the past, which may be missing or lack columns. */
  static Relation.Stored expand(TableView view, Relation.@Nullable Stored parent) {
    if (parent == null || parent.table().originId() != view.tableId()) {
      throw SqlError.UNKNOWN_TABLE.with(
          "View %s is over %s, which did not have that name at the time that is read."
              .formatted(view.name(), view.parent()));
    }
    TableSchema table = parent.table();
    Set<Integer> present = table.columns().stream().map(Column::id).collect(Collectors.toSet());
    Set<Integer> dropped = Set.copyOf(view.droppedColumnIds());
    List<Column> columns = Stream.concat(
            parent.columns().stream().filter(column -> !dropped.contains(column.id())),
            view.columns().stream().filter(column -> present.contains(column.id())))
        .toList();
    List<Expr> filters = new ArrayList<>(Stream.ofNullable(parent.filter()).toList());
    RowExpression own = view.filter();
    if (own != null) {
      if (!present.containsAll(own.columnIds())) {
        throw SqlError.UNKNOWN_COLUMN.with(
            "The WHERE of view %s reads a column of %s that this connection does not see: the tenant's, or one newer than its CurrentSCN."
                .formatted(view.name(), table.name()));
      }
      filters.add(own.expr());
    }
    Map<Integer, Expr.Literal> fixed = new HashMap<>(parent.fixed());
    for (TableView.FixedValue value : view.fixed()) {
      Column column = table.column(value.columnId()).orElseThrow();
      fixed.putIfAbsent(column.id(), new Expr.Literal(value.value(), column.type()));
    }
    List<ObjectVersion> via = new ArrayList<>(parent.via());
    via.add(0, new ObjectVersion(view.id(), view.version()));
    return new Relation.Stored(
        view.name(),
        table,
        columns,
        filters.isEmpty() ? null : Exprs.and(filters),
        Map.copyOf(fixed),
        List.copyOf(via),
        parent.writable() && view.writable());
  }
}
