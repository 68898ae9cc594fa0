package io.bennu.jdbc.session;

import io.bennu.api.Lists;
import io.bennu.api.Store;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.Planner;
import io.bennu.planner.PlanningContext;
import java.lang.ref.WeakReference;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One session's view of the plans that all sessions of a database share. */
final class PlanCache {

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
  record Entry(
      String databaseId,
      String viewpoint,
      boolean phoenixMode,
      @Nullable ZoneId remoteZone,
      Text text,
      List<ObjectVersion> versions) {}

  /** For each database, how much DDL this process has run. */
  private static final Map<String, WeakReference<AtomicLong>> DEFINITIONS = new HashMap<>();

  private final Store store;
  private final SessionOptions options;
  private final String databaseId;
  private final String viewpoint;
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
    this.viewpoint = store.viewpoint();
    this.definitions = definitionsOf(databaseId);
  }

  private static synchronized AtomicLong definitionsOf(String databaseId) {
    WeakReference<AtomicLong> known = DEFINITIONS.get(databaseId);
    AtomicLong count = known == null ? null : known.get();
    if (count == null) {
      DEFINITIONS.values().removeIf(other -> other.refersTo(null));
      count = new AtomicLong();
      DEFINITIONS.put(databaseId, new WeakReference<>(count));
    }
    return count;
  }

  Text text(String sql, String schema) {
    return new Text(sql, schema, options.hasScn(), false, 0);
  }

  @Nullable
  SharedPlan find(Text text) {
    SharedPlan plan = SharedPlans.find(entry(text, List.of()));
    if (plan != null && text.past) {
      plan = SharedPlans.find(entry(text, plan.dependencies.current(store, options.before())));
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
    PlannedStatement statement;
    try {
      statement = Planner.plan(text.sql, context);
    } catch (BennuException e) {
      throw UserSight.explained(e, dependencies, store);
    }
    if (statement instanceof PlannedStatement.Modify modify) {
      context.indexes(modify.table()); // A write's plan knows whether it has a unique one.
      UserSight.requireWritable(modify, dependencies, store);
    }
    dependencies.outlastsGrants = dependencies.isRestricted()
        && !dependencies.namesView()
        && Lists.all(dependencies.tables(), recent::isShownAsItIs);
    SharedPlan plan = new SharedPlan(text, statement, dependencies, definitions, definitionsSeen);
    if (plan.cacheable() && SharedPlans.admits(text.sql)) {
      SharedPlans.put(entry(text, List.of()), plan);
      if (text.past) {
        SharedPlans.put(entry(text, dependencies.planned()), plan);
      }
    }
    return plan;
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
        databaseId, viewpoint, options.phoenixMode(), options.remoteZone(), text, versions);
  }
}
