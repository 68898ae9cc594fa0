package io.bennu.rpc;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that one connection's current request takes, out of what all of them may take. */
final class MemoryClaim {
  /** A request this small is always admitted, and touches nothing shared. */
  private static final long FREE_BYTES = 64 << 10;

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
    if (extra > 0 && count(extra) > limit) {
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
