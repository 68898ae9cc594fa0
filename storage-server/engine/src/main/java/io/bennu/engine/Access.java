package io.bennu.engine;

import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.Write;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.catalog.TableView;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.ddl.HiddenColumns;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.ScanCheck;
import io.bennu.api.tenant.TenantView;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one session may see of the catalog and reach by an id. Every table, object, scan and write
 * of a session passes through here. An id that is not the session's to know is reported like one
 * that was dropped.
 */
final class Access {
  private final Catalog catalog;
  private final String tenant;

  /** Null without a tenant. */
  private final @Nullable TenantView view;

  Access(Catalog catalog, String tenant) {
    this.catalog = catalog;
    this.tenant = tenant;
    this.view = tenant.isEmpty() ? null : new TenantView(tenant);
  }

  String tenant() {
    return tenant;
  }

  long estimateForeignRows(TableSchema view) {
    return ForeignReads.source(catalog, view).estimateRows(MappedTables.source(view));
  }

  TableSchema show(TableSchema schema) {
    return view == null ? schema : view.show(schema);
  }

  /** Without the columns that are another tenant's. */
  TableStatistics show(TableStatistics statistics, Table table) {
    Map<Integer, TableStatistics.ColumnStatistics> columns = new HashMap<>(statistics.columns());
    if (view != null) {
      table.definition().current().columns().stream()
          .filter(column -> HiddenColumns.isForeign(column, tenant))
          .forEach(column -> columns.remove(column.id()));
    }
    return new TableStatistics(statistics.rows(), columns);
  }

  Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    return catalog
        .reading(() -> catalog.objects().find(tenant, kind, name).map(this::show))
        .map(this::counted);
  }

  List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search) {
    return Lists.map(
        catalog.reading(() -> Lists.map(catalog.list(tenant, kind, search), this::show)),
        this::counted);
  }

  List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
    return view != null
        ? List.of()
        : Lists.map(
            catalog.reading(() -> Lists.map(catalog.objects().listOfTenants(kind), this::show)),
            this::counted);
  }

  List<Index> indexes(long tableId) {
    Table table = table(tableId);
    return catalog.reading(
        () -> Stream.concat(table.indexes().stream(), table.indexes(tenant).stream())
            .filter(index -> index.state() != Index.State.BUILDING)
            .map(index -> (Index) show(index))
            .toList());
  }

  /** It may ask a cluster, and so must not be called under the catalog's monitor. */
  private CatalogObject counted(CatalogObject object) {
    return object instanceof Sequence sequence
        ? sequence.withNext(catalog.counters().peek(sequence.id()))
        : object;
  }

  private CatalogObject show(CatalogObject object) {
    if (object instanceof ChangeCapture capture) {
      CatalogObject parent = catalog.objects().get(capture.parentId());
      return capture.withParent(
          parent != null ? parent.name() : catalog.ofOrigin(capture.parentId()).name());
    }
    if (object instanceof TableView stored) {
      TableSchema table = catalog.ofOrigin(stored.tableId()).definition().current();
      TableView named =
          stored.parentId() == stored.tableId() ? stored.withParentName(table.name()) : stored;
      return view == null ? named : view.show(named, table);
    }
    return view != null && object instanceof Index index
        ? view.show(index, catalog.ofOrigin(index.tableId()).definition().current())
        : object;
  }

  /** A table, or the storage of an index that the session sees. */
  Table table(long id) {
    Table table = catalog.get(id);
    if (!table.definition().isNamed()) {
      object(id);
    }
    return table;
  }

  /** Null if there is none that the session's tenant sees. */
  @Nullable
  CatalogObject find(long id) {
    return catalog.objects().get(id) == null
        ? null
        : catalog
            .reading(() -> Optional.ofNullable(catalog.objects().get(id))
                .filter(object -> Tenants.sees(tenant, object.tenant()))
                .map(this::show))
            .orElse(null);
  }

  private CatalogObject object(long id) {
    CatalogObject object = catalog.objects().get(id);
    if (object == null || !Tenants.sees(tenant, object.tenant())) {
      throw SchemaRules.staleObject();
    }
    return object;
  }

  /** Whether the table holds rows that the session must learn nothing of. */
  boolean sharesWithOthers(Table table) {
    return view != null && table.definition().current().options().multiTenant();
  }

  /** The plan to run for the one that the session gave. */
  Plan confine(Plan plan) {
    Plan confined = view == null ? plan : confine(plan, view);
    requireOwnSchemas(confined);
    return confined;
  }

  /** A version that the table never had is refused when the plan opens. */
  private void requireOwnSchemas(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      Definition definition = table(scan.table().id()).definition();
      definition
          .version(scan.table().version())
          .ifPresent(own -> ScanCheck.require(scan, own, definition::findColumn));
    }
    plan.inputs().forEach(this::requireOwnSchemas);
  }

  private Plan confine(Plan plan, TenantView view) {
    if (!(plan instanceof Plan.Scan scan)) {
      return plan.withInputs(Lists.map(plan.inputs(), input -> confine(input, view)));
    }
    Table table = table(scan.table().id());
    TableSchema schema =
        table.definition().version(scan.table().version()).orElseThrow(table::stale);
    return view.confine(scan, schema, table.definition()::findColumn);
  }

  /** The write to apply for the one that the session gave. */
  Write confine(Write write) {
    Table table = table(write.tableId());
    Definition definition = table.definition();
    if (definition.isStorage()) {
      throw SqlError.NOT_WRITABLE.with(
          table.name() + " is an index. Write to its table, and the index follows.");
    }
    if (table.isForeign()) {
      throw MappedTables.foreignIsReadOnly(definition.current());
    }
    requireCurrent(write.via(), ReadView.UNBOUNDED);
    return view == null ? write : view.confine(write, definition.current(), definition::column);
  }

  /** Refuses a read of a table or an index that could give other rows than the plan expects. */
  void requireReadable(Table table, int plannedVersion, long commit, long before) {
    Definition definition = table.definition();
    if (!definition.isStorage()) {
      catalog.requireCurrent(table, plannedVersion, before);
      return;
    }
    Index index = (Index) object(table.id());
    if (index.version() != plannedVersion || index.state() != Index.State.ACTIVE) {
      throw table.stale();
    }
    if (before != ReadView.UNBOUNDED
        || commit < table.definition().lastVersion().commit()) {
      throw SqlError.INDEX_TOO_NEW.with(
          "Index %s cannot serve a read of the past, or a snapshot that is older than the index."
              .formatted(table.name()));
    }
  }

  /** Refuses a read as of a time that was not planned for the table and the schema of that time. */
  void requireOfTime(Table table, int plannedVersion, long before) {
    catalog.requireCurrent(table, plannedVersion, before);
    // That lets today's schema pass at any time.
    if (table.definition().current().version() == plannedVersion
        && table.definition().drop() == null
        && (table.definition().asOf(before).version() != plannedVersion
            || catalog.find(table.name(), before).filter(table::equals).isEmpty())) {
      throw table.stale();
    }
  }

  static void requireHistory(Table table) {
    if (table.definition().isStorage()) {
      throw SqlError.UNSUPPORTED.with(
          table.name() + " is an index, and has no past. Name its table.");
    }
  }

  /** Each is a table or an object. */
  void requireCurrent(List<ObjectVersion> via, long before) {
    for (int i = 0; i < via.size(); i++) {
      ObjectVersion expected = via.get(i);
      if (!expected.isInCatalog()) {
        continue;
      }
      if (catalog.objects().get(expected.id()) == null && isTable(expected.id())) {
        catalog.requireCurrent(catalog.get(expected.id()), expected.version(), before);
      } else if (object(expected.id()).version() != expected.version()) {
        throw SchemaRules.staleObject();
      }
    }
  }

  private boolean isTable(long id) {
    return catalog.has(id) && !catalog.get(id).definition().isStorage();
  }
}
