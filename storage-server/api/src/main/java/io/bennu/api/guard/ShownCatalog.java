package io.bennu.api.guard;

import io.bennu.api.Lists;
import io.bennu.api.Store;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.Mapping;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The catalog as a user who is no admin sees it. */
final class ShownCatalog {
  /** Stands for the size of a table whose rows the user may not count. */
  private static final TableStatistics UNKNOWN_SIZE = new TableStatistics(10_000, Map.of());

  private final Store store;
  private final Sight sight;
  private final Rights rights;

  ShownCatalog(Store store, Sight sight) {
    this.store = store;
    this.sight = sight;
    this.rights = sight.rights;
  }

  static TableName rowsOf(TableName view) {
    return new TableName(view.schema(), view.name() + TableName.VIEW_ROWS);
  }

  /**
   * Refuses a name that stands for something hidden. So that this tells nothing, it also refuses a
   * free name, unless the user has a grant on its schema.
   */
  Optional<TableSchema> table(TableName name, long before) {
    if (name.name().endsWith(TableName.VIEW_ROWS)) {
      String view = name.name().substring(0, name.name().length() - TableName.VIEW_ROWS.length());
      return rowsOfView(new TableName(name.schema(), view), before)
          .or(() -> store.table(name, before).flatMap(this::show));
    }
    Optional<TableSchema> table = store.table(name, before);
    Optional<TableSchema> shown = table.flatMap(this::show);
    if (shown.isEmpty()) {
      Optional<CatalogObject> other = store
          .object(CatalogObject.Kind.VIEW, name)
          .or(() -> store.object(CatalogObject.Kind.INDEX, name));
      if (!other
          .map(sight::knows)
          .orElse(table.isEmpty() && rights.hasAnyOnSchema(name.schema()))) {
        throw Refusals.unknown(rights, "Table " + name);
      } else if (other.orElse(null) instanceof Index index && !sight.reads(index)) {
        throw Refusals.lacking(rights, Privilege.SELECT, "the columns of index " + name);
      }
    }
    return shown;
  }

  /**
   * Today's schema, whole, of a table that the user knows. Refuses other names as {@link #table}.
   */
  TableSchema require(TableName name, long before) {
    TableSchema today = sight.named(name, before, store);
    if (today == null || !rights.knows(today)) {
      boolean isKnownFree = today == null && rights.hasAnyOnSchema(name.schema());
      throw isKnownFree
          ? SchemaRules.unknownTable(name)
          : Refusals.unknown(rights, "Table " + name);
    }
    return today;
  }

  private Optional<TableSchema> rowsOfView(TableName name, long before) {
    CatalogObject object = store.object(CatalogObject.Kind.VIEW, name).orElse(null);
    if (object instanceof QueryView view && sight.isSealed(view)) {
      return Optional.of(new SealedView(store, view, sight.clock).rows(before));
    }
    LentView view = object == null ? null : sight.lent(object.id());
    return view == null
        ? Optional.empty()
        : store
            .table(view.table().name(), before)
            .filter(table -> table.originId() == view.tableId())
            .map(view::rows);
  }

  /** Empty if the user may not know of it. */
  Optional<TableSchema> show(TableSchema table) {
    TableSchema today = sight.today(table.id());
    if (today == null || !rights.knows(today)) {
      return Optional.empty();
    }
    List<Column> withheld =
        Lists.filter(table.columns(), column -> sight.isWithheld(column, today));
    if (withheld.isEmpty() && sight.knowsAllColumns(today)) {
      return Optional.of(table);
    }
    SchemaBuilder shown = new SchemaBuilder(table);
    // So the driver neither writes them nor misses them.
    withheld.forEach(column -> shown.put(column.withGenerator(null).withNullable(true)));
    table.columns().stream()
        .filter(column -> !sight.knowsColumn(today, column.id()))
        .forEach(column -> shown.remove(column.id()));
    Mapping mapping = table.mapping();
    if (mapping != null) {
      List<Column> columns = Lists.filter(
          mapping.columns(),
          column -> column.isKey() || sight.knowsColumnsIn(today, column.family()));
      shown.mapping(mapping.withColumns(columns));
    }
    return Optional.of(shown.families(families(table, today)).build());
  }

  /** SQL marks each row of a raw table with a cell in the first family, so that is one to write. */
  private List<String> families(TableSchema table, TableSchema today) {
    return table.families().stream()
        .filter(family ->
            sight.knowsColumnsIn(today, family) || rights.onFamily(Privilege.DELETE, today, family))
        .sorted(Comparator.comparing(
            family -> table.options().raw() && !rights.onFamily(Privilege.UPSERT, today, family)))
        .toList();
  }

  /** A sequence's name is refused as a {@link #table}'s is. */
  Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    Optional<CatalogObject> object = store.object(kind, name);
    if (kind == CatalogObject.Kind.SEQUENCE
        && !object.map(sight::knows).orElse(rights.hasAnyOnSchema(name.schema()))) {
      throw Refusals.unknown(rights, "Sequence " + name);
    }
    return object.filter(sight::knows).map(this::show);
  }

  List<CatalogObject> show(List<CatalogObject> objects) {
    return objects.stream().filter(sight::knows).map(this::show).toList();
  }

  private CatalogObject show(CatalogObject object) {
    if (object instanceof QueryView view && sight.isSealed(view)) {
      return new SealedView(store, view, sight.clock).alone();
    }
    LentView view = sight.lent(object.id());
    return view != null && view.standsAlone() ? view.alone() : object;
  }

  /** Only a grant on the schema shows these, as one on the view holds for its tenant's sessions. */
  List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
    return Lists.filter(
        store.tenantObjects(kind),
        object -> rights.onSchema(Privilege.SELECT, object.name().schema())
            && (!(object instanceof Index index)
                || sight.readsWhole(sight.catalog.ofOrigin(index.tableId()))));
  }

  /** Those that the user's plans may read. */
  List<Index> indexes(long tableId) {
    return sight.today(tableId) == null
        ? List.of()
        : Lists.filter(store.indexes(tableId), sight::reads);
  }

  long estimateRows(long tableId) {
    return mayCount(tableId) ? store.estimateRows(tableId) : UNKNOWN_SIZE.rows();
  }

  TableStatistics statistics(long tableId) {
    if (!mayCount(tableId)) {
      return UNKNOWN_SIZE;
    }
    TableStatistics all = store.statistics(tableId);
    TableSchema today = sight.today(tableId);
    Map<Integer, TableStatistics.ColumnStatistics> columns = new HashMap<>(all.columns());
    columns.keySet().removeIf(id -> today != null && !sight.onColumn(Privilege.SELECT, today, id));
    return new TableStatistics(all.rows(), columns);
  }

  private boolean mayCount(long tableId) {
    TableSchema today = sight.today(tableId);
    return today != null
        ? rights.onSomeFamily(Privilege.SELECT, today)
        : sight.catalog.object(tableId) instanceof Index index && sight.reads(index);
  }

  /** Whether no further grant could change how the table is shown. */
  boolean isShownAsItIs(long tableId) {
    TableSchema today = sight.today(tableId);
    return today != null
        && sight.knowsAllColumns(today)
        && !Lists.any(today.columns(), column -> sight.isWithheld(column, today));
  }

  /** Whether the table, as it is shown, may lack some of its columns. */
  boolean isPartial(long tableId) {
    TableSchema today = sight.today(tableId);
    return today != null && rights.knows(today) && !sight.knowsAllColumns(today);
  }
}
