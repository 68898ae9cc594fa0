package io.bennu.rpc;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that one connection's current request takes, out of what all of them may take. */
final class MemoryClaim {
  /** A request this small is always admitted, and touches nothing shared. */
  private static final long FREE_BYTES = 64 << 10;

  /** A request is large if it takes more than this fraction of the limit. */
  private static final int LARGE_FRACTION = 12;

  private final AtomicLong claimedByAll;
  private final long limit;
  private long bytes;

  MemoryClaim(AtomicLong claimedByAll, long limit) {
    this.claimedByAll = claimedByAll;
    this.limit = limit;
  }

  /** Returns false, and gives up the whole claim, if there is no room. */
  boolean tryAdd(long more) {
    if (more > limit) {
      release();
      return false;
    }
    long counted = counted();
    bytes += more;
    long extra = counted() - counted;
    if (extra > 0 && isTooMuch(count(extra))) {
      release();
      return false;
    }
    return true;
  }

  void add(long more) {
    if (!tryAdd(more)) {
      throw refusal();
    }
  }

  void raiseTo(long total) {
    add(Math.max(0, total - bytes));
  }

  void release() {
    if (counted() > 0) {
      count(-counted());
    }
    bytes = 0;
  }

  /** Long rows go on to take several times their size, so beside others they get only half. */
  private boolean isTooMuch(long claimed) {
    boolean large = counted() > limit / LARGE_FRACTION;
    return claimed > (large && claimed > counted() ? limit / 2 : limit);
  }

  /** Returns what all have claimed. The cache gives way to it. */
  private long count(long more) {
    MemoryBudget.PROCESS.reserve(MemoryBudget.Use.REQUESTS, more);
    return claimedByAll.addAndGet(more);
  }

  private long counted() {
    return Math.max(0, bytes - FREE_BYTES);
  }

  BennuException refusal() {
    return SqlError.OUT_OF_MEMORY.with(
        ("The server has %d MB for all the commits and statements in flight, and this one does not"
                + " fit. Nothing was changed. Commit fewer rows at a time, or give the server a"
                + " larger heap (-Xmx).")
            .formatted(limit >> 20));
  }
}
