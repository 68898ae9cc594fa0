package io.bennu.engine.blob;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import io.bennu.api.memory.MemoryBudget;
import java.util.concurrent.atomic.LongAdder;

/**
 * Bounds the memory of decoded parts. A part lies in a slot of its {@link Blob}, where reading it
 * costs no lookup; this cache only decides which slots to empty.
 */
public final class PartCache {
  /**
   * From this size on, the G1 collector may round an array up to twice as much, and never moves it.
   */
  public static final int HUGE_BYTES = 512 << 10;

  /** G1 lays no array across two regions, so one that fits twice takes half of its region. */
  private static final long REGION_BYTES =
      Math.max(2L * HUGE_BYTES, Long.highestOneBit(Runtime.getRuntime().maxMemory() / 2048));

  /** What the cache itself holds for each part. */
  private static final int ENTRY_BYTES = 144;

  /** With less than this fraction free, the cache is full. */
  private static final int SPARE_FRACTION = 16;

  private static final int USUAL_PART_BYTES = 8192;
  private static final int MIN_INITIAL_PARTS = 1024;
  private static final int MAX_INITIAL_PARTS = 1 << 17;

  record Slot(Blob blob, int part) {}

  private final Cache<Slot, Integer> weights;
  private final Policy.Eviction<Slot, Integer> eviction;
  private final MemoryBudget budget;
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();
  private final LongAdder missedBytes = new LongAdder();
  private volatile long capacity;
  private volatile long usedBytes;
  private volatile boolean hasRoom;

  /** With a budget of its own. */
  public PartCache(long maxBytes) {
    this(new MemoryBudget(maxBytes));
  }

  public PartCache(MemoryBudget budget) {
    this.budget = budget;
    weights = Caffeine.newBuilder()
        .executor(Runnable::run)
        // Without this, Caffeine counts no use until it is half full.
        .initialCapacity((int)
            Math.min(MAX_INITIAL_PARTS, MIN_INITIAL_PARTS + budget.total() / USUAL_PART_BYTES))
        .maximumWeight(budget.total())
        .<Slot, Integer>weigher((slot, weight) -> weight)
        .evictionListener((slot, weight, cause) -> requireNonNull(slot).blob().evict(slot.part()))
        .build();
    eviction = weights.policy().eviction().orElseThrow();
    budget.giveRestTo(this::resize);
  }

  /** However much the others hold, the cache keeps a little, without which they would crawl. */
  private void resize(long free) {
    capacity = Math.max(free, budget.total() / SPARE_FRACTION);
    eviction.setMaximum(capacity);
    measure();
  }

  void measure() {
    usedBytes = eviction.weightedSize().orElseThrow();
    hasRoom = usedBytes < capacity - capacity / SPARE_FRACTION;
  }

  public long capacity() {
    return capacity;
  }

  public long usedBytes() {
    return usedBytes;
  }

  /** An estimate, from the uses that it is told of. */
  public long hits() {
    return hits.sum();
  }

  /** The reads of page files, whether or not their result was then cached. */
  public long misses() {
    return misses.sum();
  }

  public long missedBytes() {
    return missedBytes.sum();
  }

  void countMiss(int bytes) {
    misses.increment();
    missedBytes.add(bytes);
  }

  /** Whether a part can be added without pushing another out. */
  public boolean hasRoom() {
    return hasRoom;
  }

  public MemoryBudget budget() {
    return budget;
  }

  /** If so, a part that may never be read can be added without pushing another out. */
  public boolean isHalfEmpty() {
    return usedBytes < capacity / 2;
  }

  void add(Slot slot, long bytes) {
    long weight = ENTRY_BYTES
        + (bytes < HUGE_BYTES ? REGION_BYTES / (REGION_BYTES / (bytes + 1)) : 2 * bytes);
    weights.put(slot, (int) Math.min(Integer.MAX_VALUE, weight));
    measure();
  }

  @SuppressWarnings("CheckReturnValue") // The lookup is what counts as a use.
  void touch(Slot slot, int oneUseIn) {
    hits.add(oneUseIn);
    weights.getIfPresent(slot);
  }

  void remove(Slot slot) {
    weights.invalidate(slot);
  }
}
