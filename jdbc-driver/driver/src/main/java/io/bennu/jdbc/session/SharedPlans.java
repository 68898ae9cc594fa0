package io.bennu.jdbc.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The plans that all sessions of this process share. Any thread may call it. */
final class SharedPlans {
  /** A plan takes about this much memory, and as much again for each 32 characters or column. */
  private static final int UNIT_BYTES = 1024;

  private static final long MAX_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** With fewer plans than this, each new one is kept at once. */
  private static final int FEW_PLANS = 1024;

  /** Hashes of texts that were planned and not kept. A lost write only costs one more planning. */
  private static final int[] PLANNED_ONCE = new int[1 << 14];

  private static final AtomicBoolean PLANNED_ANY = new AtomicBoolean();
  private static volatile @Nullable Cache<PlanCache.Entry, SharedPlan> plans;

  private SharedPlans() {}

  /** Makes the cache, whose classes take long enough to load that a first plan does not wait. */
  static synchronized Cache<PlanCache.Entry, SharedPlan> open() {
    Cache<PlanCache.Entry, SharedPlan> cache = plans;
    if (cache == null) {
      cache = Caffeine.newBuilder()
          .maximumWeight(MAX_BYTES / UNIT_BYTES)
          .weigher(SharedPlans::weight)
          .executor(Runnable::run)
          .build();
      plans = cache;
    }
    return cache;
  }

  private static int weight(PlanCache.Entry entry, SharedPlan plan) {
    return 2 + entry.text().sql().length() / 32 + (plan.shape == null ? 0 : plan.shape.width() / 4);
  }

  static @Nullable SharedPlan find(PlanCache.Entry entry) {
    Cache<PlanCache.Entry, SharedPlan> cache = plans;
    return cache == null ? null : cache.getIfPresent(entry);
  }

  /**
   * Whether to {@link #put} the plan just made of a text. A flood of texts that never come again
   * would keep the cache and the collector busy.
   */
  static boolean admits(String sql) {
    Cache<PlanCache.Entry, SharedPlan> cache = plans;
    if (cache == null) {
      return PLANNED_ANY.getAndSet(true);
    } else if (cache.estimatedSize() < FEW_PLANS) {
      return true;
    }
    int hash = sql.hashCode();
    int slot = (hash ^ hash >>> Short.SIZE) & (PLANNED_ONCE.length - 1);
    boolean again = PLANNED_ONCE[slot] == hash;
    PLANNED_ONCE[slot] = hash;
    return again;
  }

  static void put(PlanCache.Entry entry, SharedPlan plan) {
    Cache<PlanCache.Entry, SharedPlan> cache = plans;
    (cache == null ? open() : cache).put(entry, plan);
  }
}
