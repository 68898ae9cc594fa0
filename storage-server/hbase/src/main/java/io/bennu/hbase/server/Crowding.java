package io.bennu.hbase.server;

import io.bennu.api.memory.MemoryBudget;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns away the requests that would use up a region server's handlers or its heap. */
final class Crowding {
  private static final int LARGE_BYTES = 1 << 20;

  /** What work on the longest values needs. */
  private static final long LEAST_BUDGET = 600L << 20;

  private final int maxDoorCalls;
  private final long maxBytes;
  private int doorCalls;
  private long bytes;

  /**
   * Hosted sessions wait for calls of their own, so half of the handlers are left for those. A
   * request is copied several times on its way to the log, so large ones get little of the heap.
   */
  Crowding(int handlers, long heap) {
    maxDoorCalls = Math.max(1, handlers / 2);
    maxBytes = heap / 32;
  }

  /** HBase's memstores and block cache may take four fifths of the heap, so Bennu spills early. */
  static void fit(MemoryBudget budget, long heap) {
    budget.shrinkTo(Math.max(LEAST_BUDGET, heap / 8));
  }

  /** Returns null, and does nothing, if the sender is to try again. Any one request fits. */
  <T> @Nullable T admit(boolean door, int requestBytes, Supplier<T> work) {
    int large = requestBytes < LARGE_BYTES ? 0 : requestBytes;
    if (!door && large == 0) {
      return work.get();
    }
    if (!enter(door, large)) {
      return null;
    }
    try {
      return work.get();
    } finally {
      leave(door, large);
    }
  }

  private synchronized boolean enter(boolean door, int large) {
    if ((door && doorCalls == maxDoorCalls)
        || (large > 0 && bytes > 0 && bytes + large > maxBytes)) {
      return false;
    }
    doorCalls += door ? 1 : 0;
    bytes += large;
    return true;
  }

  private synchronized void leave(boolean door, int large) {
    doorCalls -= door ? 1 : 0;
    bytes -= large;
  }
}
