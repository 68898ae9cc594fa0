package io.bennu.engine.commit;

import io.bennu.api.error.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets one session keep others from committing to a table, or to one tenant's rows of it. Conflict
 * checks do not depend on it, so a lock can simply lapse: when its session hangs, and when that
 * must wait for another, which rules out deadlocks. Every method needs the commit lock.
 */
final class TableLocks {
  private static final long LEASE_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final long CANCEL_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** @param tenant whose rows it covers; empty for all */
  private record Lease(
      Readers.Pins session, long tableId, String tenant, long number, long endNanos) {}

  private final Map<Readers.Pins, Lease> bySession = new HashMap<>();
  private final Condition released;
  private long lastNumber;

  TableLocks(Condition released) {
    this.released = released;
  }

  /** Returns at a moment when no other session holds what the tenant, if any, may write. */
  void awaitFree(List<TableWrite> writes, String tenant, Readers.Pins session) {
    if (!bySession.isEmpty()) {
      await(id -> writes.stream().anyMatch(write -> write.table().id() == id), tenant, session);
    }
  }

  /** Without a tenant, it covers the whole table. */
  void acquire(long tableId, String tenant, Readers.Pins session) {
    release(session);
    await(id -> id == tableId, tenant, session);
    bySession.put(
        session,
        new Lease(session, tableId, tenant, ++lastNumber, System.nanoTime() + LEASE_NANOS));
  }

  boolean isHeldBy(Readers.Pins session) {
    return !bySession.isEmpty() && bySession.containsKey(session);
  }

  void release(Readers.Pins session) {
    if (!bySession.isEmpty() && bySession.remove(session) != null) {
      released.signalAll();
    }
  }

  private void await(LongPredicate tables, String tenant, Readers.Pins session) {
    long arrival = lastNumber;
    for (Lease lease; (lease = inTheWay(tables, tenant, session, arrival)) != null; ) {
      release(session);
      if (session.isCancelled()) {
        throw SqlError.CANCELLED.with(
            "Cancelled while waiting for a table's write lock. Nothing was written.");
      }
      try {
        long left = lease.endNanos - System.nanoTime();
        if (released.awaitNanos(Math.min(left, CANCEL_POLL_NANOS)) <= 0
            && left <= CANCEL_POLL_NANOS) {
          bySession.remove(lease.session, lease);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw SqlError.CANCELLED.with(
            "Interrupted while waiting for a table's write lock. Nothing was written.", e);
      }
    }
  }

  /** Tenants that come later do not hold up a session without one, or many could do so for ever. */
  private @Nullable Lease inTheWay(
      LongPredicate tables, String tenant, Readers.Pins session, long arrival) {
    for (Lease lease : bySession.values()) {
      boolean sameRows = lease.tenant.isEmpty()
          || (tenant.isEmpty() ? lease.number <= arrival : lease.tenant.equals(tenant));
      if (sameRows && !lease.session.equals(session) && tables.test(lease.tableId)) {
        return lease;
      }
    }
    return null;
  }
}
