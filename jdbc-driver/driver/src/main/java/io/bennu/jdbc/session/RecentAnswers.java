package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a server lately told one session's planning, so that a new query takes one round trip and
 * not four. An answer may be out of date, as any kept plan may be: the store then refuses the plan.
 */
final class RecentAnswers {
  private static final long LIFE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Store store;
  private final Map<TableName, TableSchema> tables = new HashMap<>();
  private final Map<ObjectVersion, List<Index>> indexes = new HashMap<>();
  private final Map<Long, TableStatistics> statistics = new HashMap<>();
  private final Map<ObjectVersion, Boolean> shownAsTheyAre = new HashMap<>();
  private @Nullable ObjectVersion grants;
  private long since = System.nanoTime();
  private long definitionsSeen;
  private boolean used;

  /** Whether an answer may be older than this planning, which can also ask the same thing twice. */
  private boolean inherited;

  RecentAnswers(Store store) {
    this.store = store;
  }

  /** Call before each planning, with the count of this process's DDL. */
  void start(long definitions) {
    if (!store.isRemote()
        || definitions != definitionsSeen
        || System.nanoTime() - since > LIFE_NANOS) {
      forget();
    }
    definitionsSeen = definitions;
    inherited = grants != null || !tables.isEmpty() || !indexes.isEmpty();
    used = false;
  }

  /** Whether this planning was given an answer that was kept. Never after {@link #forget}. */
  boolean wereUsed() {
    return used;
  }

  void forget() {
    grants = null;
    tables.clear();
    indexes.clear();
    statistics.clear();
    shownAsTheyAre.clear();
    since = System.nanoTime();
  }

  /** Null if the session has no user. */
  @Nullable
  ObjectVersion grants() {
    used |= inherited && grants != null;
    if (grants == null) {
      grants = UserSight.grants(store);
    }
    return grants;
  }

  /** Today's. That there is none is not kept. */
  Optional<TableSchema> table(TableName name) {
    used |= inherited && tables.containsKey(name);
    return Optional.ofNullable(tables.computeIfAbsent(
        name, unused -> store.table(name, ReadView.UNBOUNDED).orElse(null)));
  }

  /** Under the {@link #grants} of this planning, which must have a user. */
  boolean isShownAsItIs(TableSchema table) {
    return shownAsTheyAre.computeIfAbsent(
        Dependencies.version(table),
        unused -> UserSight.isShownAsItIs(table, requireNonNull(grants), store));
  }

  List<Index> indexes(TableSchema table) {
    ObjectVersion version = Dependencies.version(table);
    used |= inherited && indexes.containsKey(version);
    return indexes.computeIfAbsent(version, unused -> store.indexes(table.id()));
  }

  TableStatistics statistics(TableSchema table) {
    return statistics.computeIfAbsent(table.id(), store::statistics);
  }
}
