package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.plan.Moment;
import io.bennu.planner.PlanningContext;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one plan's planning asked of the catalog, and the answers. Unchanged once it is planned. */
final class Dependencies {
  /**
   * A plan is made again when a table whose size it weighed has grown or shrunk this many times.
   */
  private static final int GROWTH = 4;

  private static final int SMALL_TABLE_ROWS = 1000;

  /** Stands for the bound of a look-up that is not under an AS OF. */
  private static final long NO_TIME = -1;

  private record TableLookup(TableName name, boolean today, long asOf) {
    Optional<TableSchema> ask(Store store, long before) {
      long bound = asOf == NO_TIME ? before : Math.min(before, asOf);
      return store.table(name, today ? ReadView.UNBOUNDED : bound);
    }
  }

  private record ObjectLookup(CatalogObject.Kind kind, TableName name) {
    Optional<CatalogObject> ask(Store store) {
      return store.object(kind, name);
    }
  }

  private final Map<TableLookup, Optional<TableSchema>> tables = new LinkedHashMap<>();
  private final Map<ObjectLookup, Optional<CatalogObject>> objects = new LinkedHashMap<>();
  private final Map<Long, List<Index>> indexes = new LinkedHashMap<>();
  private final Map<Long, Long> rowEstimates = new HashMap<>();
  private final Map<Long, TableSchema> tableOfIndex = new HashMap<>();
  private boolean listedCatalog;
  private boolean needsLiterals;

  /** The JVM's zone, if the plan was made for it. */
  private @Nullable ZoneId localZone;

  final SchemaTimes times;

  Dependencies(SchemaTimes times) {
    this.times = times;
  }

  static ObjectVersion version(TableSchema table) {
    return new ObjectVersion(table.id(), table.version());
  }

  private static ObjectVersion version(CatalogObject object) {
    return new ObjectVersion(object.id(), object.version());
  }

  /** The context to plan the text with. */
  PlanningContext recording(Store store, SessionOptions options, PlanCache.Text text) {
    return new Recorder(store, options, text);
  }

  private final class Recorder implements PlanningContext {
    private final Store store;
    private final SessionOptions options;
    private final PlanCache.Text text;
    private final Map<Long, TableStatistics> statistics = new HashMap<>();
    private long asOf = NO_TIME;

    Recorder(Store store, SessionOptions options, PlanCache.Text text) {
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
      localZone = options.remoteZone() == null ? zone : null;
      return zone;
    }

    @Override
    public boolean runsJava() {
      return options.remoteZone() == null;
    }

    @Override
    public Optional<TableSchema> tableToRead(TableName name) {
      Optional<TableSchema> table =
          find(new TableLookup(name, asOf == NO_TIME && !options.hasScn(), asOf));
      if (asOf != NO_TIME) {
        table.ifPresent(times::found);
      }
      return table;
    }

    @Override
    public <T> T asOf(Moment time, int parameterCount, Supplier<T> lookUps) {
      long outer = asOf;
      asOf = times.choose(time, parameterCount, store, options);
      try {
        return lookUps.get();
      } finally {
        asOf = outer;
      }
    }

    @Override
    public Optional<TableSchema> tableToWrite(TableName name) {
      return find(new TableLookup(name, true, NO_TIME));
    }

    private Optional<TableSchema> find(TableLookup lookup) {
      return tables.computeIfAbsent(lookup, unused -> lookup.ask(store, options.before()));
    }

    @Override
    public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
      return objects.computeIfAbsent(new ObjectLookup(kind, name), lookup -> lookup.ask(store));
    }

    @Override
    public List<Index> indexes(TableSchema table) {
      if (options.hasScn() || text.unindexed()) {
        return List.of();
      }
      List<Index> found = indexes.computeIfAbsent(table.id(), store::indexes);
      found.forEach(index -> tableOfIndex.put(index.id(), table));
      return found;
    }

    @Override
    public TableStatistics statistics(TableSchema table) {
      TableStatistics known = statistics.computeIfAbsent(table.id(), store::statistics);
      rowEstimates.putIfAbsent(table.id(), known.rows());
      return known;
    }

    @Override
    public List<TableSchema> tables() {
      listedCatalog = true;
      return store.tables(options.before());
    }

    @Override
    public List<CatalogObject> objects(CatalogObject.Kind kind) {
      listedCatalog = true;
      return store.objects(kind);
    }

    @Override
    public List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
      listedCatalog = true;
      return store.tenantObjects(kind);
    }

    @Override
    public void needsLiterals() {
      needsLiterals = true;
    }
  }

  Stream<TableSchema> tables() {
    return tables.values().stream().flatMap(Optional::stream);
  }

  /** The indexes that the planner could choose from, by the id of their table. */
  Map<Long, List<Index>> indexes() {
    return indexes;
  }

  TableSchema tableOf(Index index) {
    return requireNonNull(tableOfIndex.get(index.id()));
  }

  boolean weighedStatistics() {
    return !rowEstimates.isEmpty();
  }

  boolean listedCatalog() {
    return listedCatalog;
  }

  boolean needsLiterals() {
    return needsLiterals;
  }

  /** Whether the plan could be bettered by a change that the store would not refuse it for. */
  boolean canAge() {
    return !rowEstimates.isEmpty()
        || indexes.values().stream().anyMatch(list -> !list.isEmpty())
        || objects.values().stream().anyMatch(Optional::isPresent);
  }

  /** The tables and objects that the plan's names stood for. */
  List<ObjectVersion> planned() {
    return versions(tables(), objects.values().stream().flatMap(Optional::stream));
  }

  /** The same without the tables that are read AS OF a time, which only their scans can confirm. */
  List<ObjectVersion> plannedForNow() {
    return versions(
        tables.entrySet().stream()
            .filter(lookup -> lookup.getKey().asOf == NO_TIME)
            .flatMap(lookup -> lookup.getValue().stream()),
        objects.values().stream().flatMap(Optional::stream));
  }

  /** Whether the JVM's zone is still the one that the plan was made for, if it was made for one. */
  boolean zoneHolds() {
    return localZone == null || localZone.equals(ZoneId.systemDefault());
  }

  /** Those that the same names stand for now. */
  List<ObjectVersion> current(Store store, long before) {
    return versions(
        tables.keySet().stream().flatMap(lookup -> lookup.ask(store, before).stream()),
        objects.keySet().stream().flatMap(lookup -> lookup.ask(store).stream()));
  }

  private static List<ObjectVersion> versions(
      Stream<TableSchema> tables, Stream<? extends CatalogObject> objects) {
    return Stream.concat(tables.map(Dependencies::version), objects.map(Dependencies::version))
        .toList();
  }

  /** Whether the indexes and sizes still hold. Call it only while the tables are as planned. */
  boolean choicesHold(Store store) {
    return indexes.entrySet().stream()
            .allMatch(planned -> versions(Stream.of(), planned.getValue().stream())
                .equals(versions(Stream.of(), store.indexes(planned.getKey()).stream())))
        && rowEstimates.entrySet().stream().allMatch(planned -> {
          long then = Math.max(SMALL_TABLE_ROWS, planned.getValue());
          long now = Math.max(SMALL_TABLE_ROWS, store.estimateRows(planned.getKey()));
          return now < then * GROWTH && then < now * GROWTH;
        });
  }
}
