package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.access.Rights;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one plan's planning asked of the catalog, and the answers. Only its {@link Recorder} changes
 * it, and only until it is planned.
 */
final class Dependencies {
  /**
   * A plan is made again when a table whose size it weighed has grown or shrunk this many times.
   */
  private static final int GROWTH = 4;

  private static final int SMALL_TABLE_ROWS = 1000;

  /** Stands for the bound of a look-up that is not under an AS OF. */
  static final long NO_TIME = -1;

  record TableLookup(TableName name, boolean today, long asOf) {
    Optional<TableSchema> ask(Store store, long before) {
      long bound = asOf == NO_TIME ? before : Math.min(before, asOf);
      return store.table(name, today ? ReadView.UNBOUNDED : bound);
    }
  }

  record ObjectLookup(CatalogObject.Kind kind, TableName name) {
    Optional<CatalogObject> ask(Store store) {
      return store.object(kind, name);
    }
  }

  final Map<TableLookup, Optional<TableSchema>> tables = new LinkedHashMap<>();
  final Map<ObjectLookup, Optional<CatalogObject>> objects = new LinkedHashMap<>();
  final Map<Long, List<Index>> indexes = new LinkedHashMap<>();
  final Map<Long, Long> rowEstimates = new HashMap<>();
  final Map<Long, TableSchema> tableOfIndex = new HashMap<>();

  /** Those of the user that the tables were shown to, if the session has one. */
  @Nullable
  ObjectVersion grants;

  /** Whether the plan means the same under any grants that allow it. */
  boolean outlastsGrants;

  boolean listedCatalog;
  boolean needsLiterals;

  /** The JVM's zone, if the plan was made for it. */
  @Nullable
  ZoneId localZone;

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

  List<TableSchema> tables() {
    return found(tables.values());
  }

  private static <T> List<T> found(Collection<Optional<T>> answers) {
    List<T> found = new ArrayList<>();
    answers.forEach(answer -> answer.ifPresent(found::add));
    return found;
  }

  List<Index> allIndexes() {
    List<Index> all = new ArrayList<>();
    indexes.values().forEach(all::addAll);
    return all;
  }

  /** The indexes that the planner could choose from, by the id of their table. */
  Map<Long, List<Index>> indexes() {
    return indexes;
  }

  TableSchema tableOf(Index index) {
    return requireNonNull(tableOfIndex.get(index.id()));
  }

  /** Whether it was planned for a user who is no admin. */
  boolean isRestricted() {
    return grants != null && grants.version() != Rights.ADMIN_STAMP;
  }

  /** Whether it reads a view whose query the store runs, and shows as a table with its id. */
  boolean readsSealedView() {
    return isRestricted()
        && Lists.any(
            found(objects.values()), view -> Lists.any(tables(), rows -> rows.id() == view.id()));
  }

  boolean namesView() {
    return Lists.any(found(objects.values()), object -> object.kind() == CatalogObject.Kind.VIEW);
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
        || !allIndexes().isEmpty()
        || !found(objects.values()).isEmpty();
  }

  /** The tables and objects that the plan's names stood for. */
  List<ObjectVersion> planned() {
    return versions(tables(), grants, found(objects.values()));
  }

  /** The same without the tables that are read AS OF a time, which only their scans can confirm. */
  List<ObjectVersion> plannedForNow() {
    List<TableSchema> forNow = new ArrayList<>();
    tables.forEach(
        (lookup, table) -> table.filter(unused -> lookup.asOf == NO_TIME).ifPresent(forNow::add));
    ObjectVersion stamp = grants != null && outlastsGrants
        ? new ObjectVersion(ObjectVersion.GRANTS_IF_REFUSED, grants.version())
        : grants;
    return versions(forNow, stamp, found(objects.values()));
  }

  /** Whether the JVM's zone is still the one that the plan was made for, if it was made for one. */
  boolean zoneHolds() {
    return localZone == null || localZone.equals(ZoneId.systemDefault());
  }

  /**
   * Those that the same names stand for now. Just the grants, if they now hide one, and none if one
   * is past its HISTORY.
   */
  List<ObjectVersion> current(Store store, long before) {
    try {
      return versions(
          found(Lists.map(List.copyOf(tables.keySet()), lookup -> lookup.ask(store, before))),
          grants == null ? null : UserSight.grants(store),
          found(Lists.map(List.copyOf(objects.keySet()), lookup -> lookup.ask(store))));
    } catch (BennuException e) {
      if (e.error() == SqlError.SNAPSHOT_TOO_OLD) {
        return List.of();
      } else if (e.error() != SqlError.NOT_PERMITTED) {
        throw e;
      }
      return List.of(new ObjectVersion(ObjectVersion.GRANTS, 0));
    }
  }

  /** The grants come before the views, which a store then does not take for a scan's own. */
  private static List<ObjectVersion> versions(
      List<TableSchema> tables, @Nullable ObjectVersion grants, List<CatalogObject> objects) {
    List<ObjectVersion> first = Lists.map(tables, Dependencies::version);
    return Lists.concat(
        grants == null ? first : Lists.concat(first, List.of(grants)), versions(objects));
  }

  private static List<ObjectVersion> versions(List<? extends CatalogObject> objects) {
    return Lists.map(objects, Dependencies::version);
  }

  /** Whether the indexes and sizes still hold. Call it only while the tables are as planned. */
  boolean choicesHold(Store store) {
    return indexes.entrySet().stream()
            .allMatch(planned ->
                versions(planned.getValue()).equals(versions(store.indexes(planned.getKey()))))
        && rowEstimates.entrySet().stream().allMatch(planned -> {
          long then = Math.max(SMALL_TABLE_ROWS, planned.getValue());
          long now = Math.max(SMALL_TABLE_ROWS, store.estimateRows(planned.getKey()));
          return now < then * GROWTH && then < now * GROWTH;
        });
  }
}
