package io.bennu.jdbc.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.Store;
import io.bennu.api.catalog.TableName;
import io.bennu.planner.Planner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One session's view of the plans that all sessions of a database share. */
final class PlanCache {
  /** A plan takes about this much memory, and as much again for each 32 characters or column. */
  private static final int UNIT_BYTES = 1024;

  private static final long MAX_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

  /**
   * @param versions null for the present. Under CurrentSCN, the versions of the plan's tables; the
   *     entry with none is the text's latest plan, which tells what those tables are.
   */
  private record Entry(
      String databaseId,
      String text,
      String schema,
      boolean phoenixMode,
      @Nullable List<Dependencies.Version> versions) {}

  private static final Cache<Entry, SharedPlan> PLANS = Caffeine.newBuilder()
      .maximumWeight(MAX_BYTES / UNIT_BYTES)
      .weigher(PlanCache::weight)
      .executor(Runnable::run)
      .build();

  private final Store store;
  private final SessionOptions options;
  private final String databaseId;

  PlanCache(Store store, SessionOptions options) {
    this.store = store;
    this.options = options;
    this.databaseId = store.databaseId();
  }

  private static int weight(Entry entry, SharedPlan plan) {
    return 2 + entry.text.length() / 32 + (plan.shape == null ? 0 : plan.shape.width() / 4);
  }

  @Nullable
  SharedPlan find(String text, String schema) {
    SharedPlan plan = PLANS.getIfPresent(entry(text, schema, List.of()));
    if (plan != null && options.hasScn()) {
      plan = PLANS.getIfPresent(
          entry(text, schema, plan.dependencies.current(store, options.before())));
    }
    return plan == null || plan.isStale() ? null : plan;
  }

  /** Plans the text, and keeps the plan if it can be used again. */
  SharedPlan plan(String text, String schema) {
    Dependencies dependencies = new Dependencies();
    SharedPlan plan = new SharedPlan(
        Planner.plan(text, dependencies.recording(store, options, schema)), dependencies);
    if (plan.cacheable()) {
      PLANS.put(entry(text, schema, List.of()), plan);
      if (options.hasScn()) {
        PLANS.put(entry(text, schema, dependencies.planned()), plan);
      }
    }
    return plan;
  }

  /** Drops the plans that name a table, also from the sessions that hold them. */
  void invalidate(TableName table) {
    PLANS.asMap().forEach((entry, plan) -> {
      if (entry.databaseId.equals(databaseId) && plan.dependencies.names(table)) {
        plan.markStale();
        PLANS.invalidate(entry);
      }
    });
  }

  private Entry entry(String text, String schema, List<Dependencies.Version> versions) {
    return new Entry(
        databaseId, text, schema, options.phoenixMode(), options.hasScn() ? versions : null);
  }
}
