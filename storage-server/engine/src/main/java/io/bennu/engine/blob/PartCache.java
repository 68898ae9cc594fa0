package io.bennu.engine.blob;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import io.bennu.api.memory.MemoryBudget;

/**
 * Bounds the memory of decoded parts. A part lies in a slot of its {@link Blob}, where reading it
 * costs no lookup; this cache only decides which slots to empty.
 */
public final class PartCache {
  /**
   * From this size on, the G1 collector may round an array up to twice as much, and never moves it.
   */
  public static final int HUGE_BYTES = 512 << 10;

  record Slot(Blob blob, int part) {}

  private final Cache<Slot, Integer> weights;
  private final MemoryBudget budget;

  /** With a budget of its own. */
  public PartCache(long maxBytes) {
    this(new MemoryBudget(maxBytes));
  }

  public PartCache(MemoryBudget budget) {
    this.budget = budget;
    weights = Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(budget.total())
        .<Slot, Integer>weigher((slot, weight) -> weight)
        .evictionListener((slot, weight, cause) -> requireNonNull(slot).blob().evict(slot.part()))
        .build();
    budget.giveRestTo(weights.policy().eviction().orElseThrow()::setMaximum);
  }

  public MemoryBudget budget() {
    return budget;
  }

  /**
   * Makes the cache smaller by so much, for other use of its memory. A negative amount returns it.
   */
  public void lend(long bytes) {
    budget.reserve(MemoryBudget.Use.COMMITS, bytes);
  }

  /** If so, a part that may never be read can be added without pushing another out. */
  public boolean isHalfEmpty() {
    Policy.Eviction<Slot, Integer> eviction = weights.policy().eviction().orElseThrow();
    return eviction.weightedSize().orElseThrow() < eviction.getMaximum() / 2;
  }

  void add(Slot slot, long bytes) {
    weights.put(slot, (int) Math.min(Integer.MAX_VALUE, bytes < HUGE_BYTES ? bytes : 2 * bytes));
  }

  @SuppressWarnings("CheckReturnValue") // The lookup is what counts as a use.
  void touch(Slot slot) {
    weights.getIfPresent(slot);
  }

  void remove(Slot slot) {
    weights.invalidate(slot);
  }
}
