package io.bennu.engine.commit;

import io.bennu.api.error.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets one session keep others from committing to a table, or to one tenant's rows of it. Conflict
 * checks do not depend on it, so a lock can simply lapse: when its session idles, and when that
 * must wait for another, which rules out deadlocks. Every method needs the commit lock.
 */
final class TableLocks {
  private static final long LEASE_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final long CANCEL_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** @param tenant whose rows it covers; empty for all */
  private record Lease(
      Readers.Pins session, long tableId, String tenant, long number, long startNanos) {}

  private final Map<Readers.Pins, Lease> bySession = new HashMap<>();
  /** The tables of each large commit. These locks never lapse, and are all taken at once. */
  private final Map<Readers.Pins, Set<Long>> exclusive = new HashMap<>();

  private final Condition released;
  private long lastNumber;

  TableLocks(Condition released) {
    this.released = released;
  }

  /** Returns at a moment when no other session holds what the tenant, if any, may write. */
  void awaitFree(List<TableWrite> writes, String tenant, Readers.Pins session) {
    if (!bySession.isEmpty() || !exclusive.isEmpty()) {
      await(id -> writes.stream().anyMatch(write -> write.table().id() == id), tenant, session);
    }
  }

  /** Without a tenant, it covers the whole table. */
  void acquire(long tableId, String tenant, Readers.Pins session) {
    release(session);
    await(id -> id == tableId, tenant, session);
    bySession.put(session, new Lease(session, tableId, tenant, ++lastNumber, System.nanoTime()));
  }

  /** Takes the place of the session's lease, and returns whether it had one all along. */
  boolean acquireExclusive(Set<Long> tableIds, Readers.Pins session) {
    await(tableIds::contains, "", session);
    exclusive.put(session, tableIds);
    boolean leased = isHeldBy(session);
    release(session);
    return leased;
  }

  void releaseExclusive(Readers.Pins session) {
    exclusive.remove(session);
    released.signalAll();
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
    while (true) {
      Lease lease = inTheWay(tables, tenant, session, arrival);
      if (lease == null && !isAnyExclusive(tables)) {
        return;
      }
      release(session);
      if (session.isCancelled()) {
        throw SqlError.CANCELLED.with(
            "Cancelled while waiting for a table's write lock. Nothing was written.");
      }
      try {
        if (released.awaitNanos(CANCEL_POLL_NANOS) <= 0
            && lease != null
            && lease.session.idleNanos(lease.startNanos) > LEASE_NANOS) {
          bySession.remove(lease.session, lease);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw SqlError.CANCELLED.with(
            "Interrupted while waiting for a table's write lock. Nothing was written.", e);
      }
    }
  }

  private boolean isAnyExclusive(LongPredicate tables) {
    return !exclusive.isEmpty()
        && exclusive.values().stream().flatMap(Set::stream).anyMatch(tables::test);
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
