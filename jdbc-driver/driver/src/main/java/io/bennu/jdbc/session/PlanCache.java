package io.bennu.jdbc.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.Store;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.Planner;
import io.bennu.planner.PlanningContext;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One session's view of the plans that all sessions of a database share. */
final class PlanCache {
  /** A plan takes about this much memory, and as much again for each 32 characters or column. */
  private static final int UNIT_BYTES = 1024;

  private static final long MAX_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

  /**
   * What is planned.
   *
   * @param past whether it runs under CurrentSCN
   * @param unindexed whether it may read no index
   * @param maxRows the most rows that will be read, or 0 for all
   */
  record Text(String sql, String schema, boolean past, boolean unindexed, long maxRows) {
    Text withoutIndexes() {
      return new Text(sql, schema, past, true, maxRows);
    }

    Text limitedTo(long rows) {
      return new Text(sql, schema, past, unindexed, rows);
    }
  }

  /**
   * @param versions under CurrentSCN, the versions of the plan's tables. The entry with none is the
   *     text's latest plan, which tells what those tables are.
   */
  private record Entry(
      String databaseId,
      String tenant,
      boolean phoenixMode,
      @Nullable ZoneId remoteZone,
      Text text,
      List<ObjectVersion> versions) {}

  private static final Cache<Entry, SharedPlan> PLANS = Caffeine.newBuilder()
      .maximumWeight(MAX_BYTES / UNIT_BYTES)
      .weigher(PlanCache::weight)
      .executor(Runnable::run)
      .build();

  /** With fewer plans than this, each new one is kept at once. */
  private static final int FEW_PLANS = 1024;

  /** Hashes of texts that were planned and not kept. A lost write only costs one more planning. */
  private static final int[] PLANNED_ONCE = new int[1 << 14];

  /** For each database, how much DDL this process has run. */
  private static final Cache<String, AtomicLong> DEFINITIONS =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  private final Store store;
  private final SessionOptions options;
  private final String databaseId;
  private final AtomicLong definitions;
  private final RecentAnswers recent;

  /** The session's latest run of a statement that reads AS OF a parameter. */
  private @Nullable Run latest;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Run(String sql, @Nullable Object[] arguments) {}

  PlanCache(Store store, SessionOptions options) {
    this.store = store;
    this.options = options;
    this.recent = new RecentAnswers(store);
    this.databaseId = store.databaseId();
    this.definitions = DEFINITIONS.get(databaseId, unused -> new AtomicLong());
  }

  private static int weight(Entry entry, SharedPlan plan) {
    return 2 + entry.text.sql.length() / 32 + (plan.shape == null ? 0 : plan.shape.width() / 4);
  }

  Text text(String sql, String schema) {
    return new Text(sql, schema, options.hasScn(), false, 0);
  }

  @Nullable
  SharedPlan find(Text text) {
    SharedPlan plan = PLANS.getIfPresent(entry(text, List.of()));
    if (plan != null && text.past) {
      plan = PLANS.getIfPresent(entry(text, plan.dependencies.current(store, options.before())));
    }
    return plan != null && plan.isCurrent(store, options.before()) ? plan : null;
  }

  /** Plans the text, and keeps the plan if it can be used again. */
  SharedPlan plan(Text text, Occasion occasion) {
    return plan(text, SchemaTimes.unknown(), occasion);
  }

  /** Reads the catalog as the session now sees it. */
  PlanningContext catalog(String schema) {
    return new Recorder(
        new Dependencies(SchemaTimes.unknown()),
        store,
        options,
        text("", schema),
        new RecentAnswers(store),
        Occasion.ANY_RUN);
  }

  /** Has the next planning ask the store for all that it needs. */
  void forgetAnswers() {
    recent.forget();
  }

  /** Notes the values of a run, for {@link #planForLatestRun}. */
  void noteRun(Text text, @Nullable Object[] arguments) {
    latest = new Run(text.sql, arguments);
  }

  /**
   * Plans with the schemas of the times of the run just noted. Null if that was of another text.
   */
  @Nullable
  SharedPlan planForLatestRun(Text text) {
    Run run = latest;
    if (run == null || !run.sql.equals(text.sql)) {
      return null;
    }
    latest = null;
    return plan(text, SchemaTimes.of(run.arguments), Occasion.ANY_RUN);
  }

  /** Until the time of an AS OF is known, a name may be one that only an older schema has. */
  private SharedPlan plan(Text text, SchemaTimes first, Occasion occasion) {
    BennuException unknownName = null;
    SchemaTimes times = first;
    for (int replans = 0; ; replans++) {
      try {
        SharedPlan plan = planOnce(text, times, occasion);
        if (plan.cacheable() || !recent.wereUsed()) {
          return plan;
        }
        recent.forget(); // No store will confirm what it rests on.
        times = times.restarted();
      } catch (BennuException e) {
        if (recent.wereUsed()) {
          recent.forget();
          times = times.restarted();
          continue;
        }
        SchemaTimes next = null;
        if (e.error() == SqlError.STALE_SCHEMA) {
          // A table or an index may go between two of the planner's questions.
          next = times.restarted();
        } else if (e.error() == SqlError.UNKNOWN_COLUMN || e.error() == SqlError.UNKNOWN_TABLE) {
          // Once an older schema has been found, its lack of a column is the nearer fault.
          if (unknownName == null || unknownName.error() == SqlError.UNKNOWN_TABLE) {
            unknownName = e;
          }
          next = times.earlier();
        }
        if (next == null || replans >= Commands.MAX_REPLANS) {
          throw unknownName == null ? e : unknownName;
        }
        times = next;
      }
    }
  }

  private SharedPlan planOnce(Text text, SchemaTimes times, Occasion occasion) {
    long definitionsSeen = definitions.get();
    Dependencies dependencies = new Dependencies(times);
    recent.start(definitionsSeen);
    PlanningContext context = new Recorder(dependencies, store, options, text, recent, occasion);
    PlannedStatement statement = Planner.plan(text.sql, context);
    if (statement instanceof PlannedStatement.Modify modify) {
      context.indexes(modify.table()); // A write's plan knows whether it has a unique one.
    }
    SharedPlan plan = new SharedPlan(text, statement, dependencies, definitions, definitionsSeen);
    if (plan.cacheable() && isWorthSharing(text)) {
      PLANS.put(entry(text, List.of()), plan);
      if (text.past) {
        PLANS.put(entry(text, dependencies.planned()), plan);
      }
    }
    return plan;
  }

  /** A flood of texts that never come again would keep the cache and the collector busy. */
  private static boolean isWorthSharing(Text text) {
    if (PLANS.estimatedSize() < FEW_PLANS) {
      return true;
    }
    int hash = text.sql.hashCode();
    int slot = (hash ^ hash >>> Short.SIZE) & (PLANNED_ONCE.length - 1);
    boolean again = PLANNED_ONCE[slot] == hash;
    PLANNED_ONCE[slot] = hash;
    return again;
  }

  /** The same statement, planned as the text asks. */
  SharedPlan variant(SharedPlan plan, Text text) {
    recent.forget();
    SharedPlan found = find(text);
    return found != null && found.dependencies.planned().equals(plan.dependencies.planned())
        ? found
        : plan(text, plan.dependencies.times.again(), Occasion.ANY_RUN);
  }

  /** Has each plan of the database checked before it next runs. */
  void catalogChanged() {
    definitions.incrementAndGet();
  }

  private Entry entry(Text text, List<ObjectVersion> versions) {
    return new Entry(
        databaseId, options.tenant(), options.phoenixMode(), options.remoteZone(), text, versions);
  }
}
