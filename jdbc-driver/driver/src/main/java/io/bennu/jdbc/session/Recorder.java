package io.bennu.jdbc.session;

import static io.bennu.jdbc.session.Dependencies.NO_TIME;

import io.bennu.api.Store;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.plan.Moment;
import io.bennu.jdbc.session.Dependencies.ObjectLookup;
import io.bennu.jdbc.session.Dependencies.TableLookup;
import io.bennu.planner.PlanningContext;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the planner's questions for one session, and notes them as its plan's dependencies. */
final class Recorder implements PlanningContext {
  private final Dependencies noted;
  private final Store store;
  private final SessionOptions options;
  private final PlanCache.Text text;
  private final RecentAnswers recent;
  private final Occasion occasion;
  private long asOf = NO_TIME;

  Recorder(
      Dependencies noted,
      Store store,
      SessionOptions options,
      PlanCache.Text text,
      RecentAnswers recent,
      Occasion occasion) {
    this.recent = recent;
    this.occasion = occasion;
    this.noted = noted;
    this.store = store;
    this.options = options;
    this.text = text;
  }

  @Override
  public String defaultSchema() {
    return text.schema();
  }

  @Override
  public long maxRows() {
    return text.maxRows();
  }

  @Override
  public boolean phoenixMode() {
    return options.phoenixMode();
  }

  @Override
  public ZoneId zone() {
    ZoneId zone = options.zone();
    noted.localZone = options.remoteZone() == null ? zone : null;
    return zone;
  }

  @Override
  public boolean runsJava() {
    return options.remoteZone() == null;
  }

  @Override
  public Optional<TableSchema> tableToRead(TableName name) {
    noteGrants();
    TableLookup lookup = new TableLookup(name, asOf == NO_TIME && !options.hasScn(), asOf);
    Optional<TableSchema> table = lookup.today()
        ? noted.tables.computeIfAbsent(lookup, unused -> recent.table(name))
        : find(lookup);
    if (asOf != NO_TIME) {
      noted.times.lookedUp(name, table, store);
    }
    return table;
  }

  @Override
  public <T> T asOf(Moment time, int parameterCount, Supplier<T> lookUps) {
    long outer = asOf;
    asOf = noted.times.choose(time, parameterCount, store, options);
    try {
      return lookUps.get();
    } finally {
      asOf = outer;
    }
  }

  @Override
  public Optional<TableSchema> tableToWrite(TableName name) {
    noteGrants();
    return find(new TableLookup(name, true, NO_TIME));
  }

  /** Before any table, so that a change in between makes the plan stale. */
  private void noteGrants() {
    if (noted.tables.isEmpty()) {
      noted.grants = recent.grants();
    }
  }

  private Optional<TableSchema> find(TableLookup lookup) {
    return noted.tables.computeIfAbsent(lookup, unused -> lookup.ask(store, options.before()));
  }

  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    return noted.objects.computeIfAbsent(new ObjectLookup(kind, name), lookup -> lookup.ask(store));
  }

  @Override
  public List<Index> indexes(TableSchema table) {
    if (options.hasScn() || text.unindexed()) {
      return List.of();
    }
    List<Index> found = noted.indexes.computeIfAbsent(table.id(), unused -> recent.indexes(table));
    found.forEach(index -> noted.tableOfIndex.put(index.id(), table));
    return found;
  }

  @Override
  public TableStatistics statistics(TableSchema table) {
    TableStatistics known = recent.statistics(table);
    noted.rowEstimates.putIfAbsent(table.id(), known.rows());
    return known;
  }

  @Override
  public List<TableSchema> tables(NameSearch search) {
    noted.listedCatalog = true;
    return search.equals(NameSearch.NONE) ? List.of() : store.tables(options.before(), search);
  }

  @Override
  public boolean willRun() {
    noted.listedCatalog = true;
    return occasion.runs();
  }

  @Override
  public @Nullable Object valueOf(int parameter) {
    return occasion.values().apply(parameter);
  }

  @Override
  public List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search) {
    noted.listedCatalog = true;
    return search.equals(NameSearch.NONE) ? List.of() : store.objects(kind, search);
  }

  @Override
  public List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
    noted.listedCatalog = true;
    return store.tenantObjects(kind);
  }

  @Override
  public AdminReply administer(AdminRequest question) {
    noted.listedCatalog = true;
    return store.administer(question);
  }

  @Override
  public void needsLiterals() {
    noted.needsLiterals = true;
  }
}
