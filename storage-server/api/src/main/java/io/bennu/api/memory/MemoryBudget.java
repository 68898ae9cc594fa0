package io.bennu.api.memory;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * A share of the heap from which all large uses reserve, while the page cache fills what is left.
 * Any thread may call it. A call costs two atomic additions, so reserve by the batch or the 100 KB,
 * not by the row.
 */
public final class MemoryBudget {
  /** Two thirds of the heap. The rest is for plans, small objects, garbage and the application. */
  public static final MemoryBudget PROCESS =
      new MemoryBudget(Runtime.getRuntime().maxMemory() / 3 * 2);

  /** Each use can have this fraction of the total, however much the others hold. */
  private static final int ASSURED_FRACTION = 10;

  /** The cache hears of changes in steps of this fraction of the total. */
  private static final int STEP_FRACTION = 64;

  /** What memory is reserved for, and the most of the total that it may take. */
  public enum Use {
    /** Changes that tablets have not written out, and the compactions that write them. */
    DELTAS(30),
    /** Commits while the store applies them. */
    COMMITS(75),
    /** Rows that transactions and loads have not sent. */
    BUFFERS(25),
    /** Sorts, joins, aggregates and windows. */
    QUERIES(70),
    /** Large statements while they are planned. */
    PLANNING(50),
    /** Large requests to a server, as they arrived and as decoded. */
    REQUESTS(75),
    /** The batch that each open result set holds. */
    RESULTS(75),
    /** What open databases keep of their manifests. */
    MANIFESTS(100);

    private final int percent;

    Use(int percent) {
      this.percent = percent;
    }
  }

  private volatile long total;
  private final Map<Use, AtomicLong> byUse = new EnumMap<>(Use.class);
  private final AtomicLong reserved = new AtomicLong();
  private final Map<Use, Long> stalled = new EnumMap<>(Use.class);
  private volatile long reservedWhenTold;
  private LongConsumer cache = bytes -> {};

  public MemoryBudget(long total) {
    this.total = total;
    for (Use use : Use.values()) {
      byUse.put(use, new AtomicLong());
    }
  }

  private AtomicLong countOf(Use use) {
    return requireNonNull(byUse.get(use));
  }

  /** For a process whose heap is mostly another program's. Call it before the budget is used. */
  public synchronized void shrinkTo(long bytes) {
    total = Math.min(total, bytes);
  }

  public long total() {
    return total;
  }

  /** The most that this use is ever granted. A need above it will not be met by waiting. */
  public long limit(Use use) {
    return total / 100 * use.percent;
  }

  public long reserved(Use use) {
    return countOf(use).get();
  }

  /** What {@link #tryReserve} would grant now. */
  public long available(Use use) {
    long own = reserved(use);
    return Math.max(
        0, Math.min(limit(use) - own, Math.max(free(), total / ASSURED_FRACTION - own)));
  }

  /** What no use has reserved. */
  public long free() {
    return Math.max(0, total - reserved.get());
  }

  /**
   * Reserves, unless that takes the use past its {@link #limit}, or takes all uses past the total
   * and this one past a tenth of it. Never waits: a caller that is refused spills, waits or fails.
   */
  public boolean tryReserve(Use use, long bytes) {
    long own = countOf(use).addAndGet(bytes);
    long all = reserved.addAndGet(bytes);
    if (own > limit(use) || (all > total && own > total / ASSURED_FRACTION)) {
      release(use, bytes);
      return false;
    }
    noteChange(all);
    return true;
  }

  /**
   * Notes that work which holds some memory is about to wait for more. Returns false, and notes
   * nothing, if it would wait in vain, because too much is held by work that waits too.
   */
  public synchronized boolean tryStall(Use use, long held, long needed) {
    if (held > 0 && stalled.getOrDefault(use, 0L) + held + needed > limit(use)) {
      return false;
    }
    stalled.merge(use, held, Long::sum);
    return true;
  }

  public synchronized void endStall(Use use, long held) {
    stalled.merge(use, -held, Long::sum);
  }

  /** Counts memory that is taken already and cannot be refused, whatever the limits. */
  public void reserve(Use use, long bytes) {
    countOf(use).addAndGet(bytes);
    noteChange(reserved.addAndGet(bytes));
  }

  public void release(Use use, long bytes) {
    reserve(use, -bytes);
  }

  /**
   * Tells the cache how much is {@link #free}, now and whenever that has changed by a step. It
   * shrinks on the thread that reserves, before that call returns. A budget has one cache.
   */
  public synchronized void giveRestTo(LongConsumer cache) {
    this.cache = cache;
    tellCache();
  }

  private void noteChange(long all) {
    if (Math.abs(all - reservedWhenTold) > total / STEP_FRACTION) {
      tellCache();
    }
  }

  private synchronized void tellCache() {
    reservedWhenTold = reserved.get();
    cache.accept(Math.max(0, total - reservedWhenTold));
  }
}
