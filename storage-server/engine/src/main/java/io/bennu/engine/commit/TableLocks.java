package io.bennu.engine.commit;

import io.bennu.api.error.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/**
 * Lets one session keep others from committing to a table. Conflict checks do not depend on it, so
 * the lock of a session that hangs can simply lapse. Every method needs the commit lock.
 */
final class TableLocks {
  private static final long LEASE_NANOS = TimeUnit.SECONDS.toNanos(30);

  private record Lease(Object session, long endNanos) {}

  private final Map<Long, Lease> leases = new HashMap<>();
  private final Condition released;

  TableLocks(Condition released) {
    this.released = released;
  }

  /** Returns at a moment when no other session holds any of the tables. */
  void awaitFree(List<TableWrite> writes, Object session) {
    for (int i = 0; !leases.isEmpty() && i < writes.size(); i++) {
      if (waitedFor(writes.get(i).table().id(), session)) {
        i = -1;
      }
    }
  }

  void acquire(long tableId, Object session) {
    release(session);
    while (waitedFor(tableId, session)) {
      // Another waiter may have taken it first.
    }
    leases.put(tableId, new Lease(session, System.nanoTime() + LEASE_NANOS));
  }

  void release(Object session) {
    if (!leases.isEmpty() && leases.values().removeIf(lease -> lease.session.equals(session))) {
      released.signalAll();
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private boolean waitedFor(long tableId, Object session) {
    Lease lease = leases.get(tableId);
    if (lease == null || lease.session.equals(session)) {
      return false;
    }
    try {
      if (released.awaitNanos(lease.endNanos - System.nanoTime()) <= 0) {
        leases.remove(tableId, lease);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlError.CANCELLED.with(
          "Interrupted while waiting for a table's write lock. Nothing was written.", e);
    }
  }
}
