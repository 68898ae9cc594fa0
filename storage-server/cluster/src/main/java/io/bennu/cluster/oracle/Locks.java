package io.bennu.cluster.oracle;

import io.bennu.engine.commit.CommitClock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sessions' locks on tables, granted in the order of asking. A session asks for all of its
 * tables at once and holds no others meanwhile, so there is no deadlock.
 */
final class Locks {
  /** A waiter that has not asked for this long holds up nobody, but keeps its place. */
  private static final long ABSENT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long MAX_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** @param replaces the ticket of the session's earlier lock, or 0 */
  record Request(long ticket, long replaces, List<Long> tableIds, String tenant) {}

  private record Name(long front, long ticket) {}

  private static final class Lock {
    final Lease lease;
    final Request request;
    boolean granted;

    /** It can hold the catalog, from an earlier lock, while it waits for tables. */
    boolean holdsCatalog;

    long lastCommitAtGrant;
    long seenNanos;
    long grantNanos;

    Lock(Lease lease, Request request) {
      this.lease = lease;
      this.request = request;
    }

    boolean wantsCatalog() {
      return request.tableIds.contains(Oracle.CATALOG);
    }

    boolean holds(long tableId) {
      return tableId == Oracle.CATALOG ? holdsCatalog : granted;
    }

    boolean excludes(long tableId, Lease front, String tenant) {
      return tableId == Oracle.CATALOG
          ? !lease.equals(front)
          : tenant.isEmpty() || request.tenant.isEmpty() || request.tenant.equals(tenant);
    }
  }

  private final SystemLog log;
  private final CommitClock clock;
  private final LongSupplier nanoTime;
  private final Map<Name, Lock> byName = new HashMap<>();

  /** In the order of asking. */
  private final Map<Long, List<Lock>> byTable = new HashMap<>();

  private long usualHoldNanos = TimeUnit.MILLISECONDS.toNanos(1);

  Locks(SystemLog log, CommitClock clock, LongSupplier nanoTime) {
    this.log = log;
    this.clock = clock;
    this.nanoTime = nanoTime;
  }

  /**
   * Returns the last commit before the lock was granted, or -1 if the ticket is of no more use.
   *
   * @throws Again while it must wait
   */
  long acquire(Lease lease, Request request, Runnable beforeGrant) {
    if (!lease.isLive(request.ticket)) {
      return -1;
    }
    Lock known = byName.get(new Name(lease.id, request.ticket));
    Lock lock = known != null ? known : enqueue(lease, request);
    lock.seenNanos = nanoTime.getAsLong();
    if (!lock.granted) {
      releaseIdle(request.tableIds);
      int ahead = countAhead(lock, true);
      if (ahead > 2) {
        throw new Again(Math.min(MAX_PAUSE_NANOS, (ahead - 2) * usualHoldNanos / 2));
      }
      log.park(() -> !isQueued(lock) || lock.granted || countAhead(lock, true) == 0);
      if (!isQueued(lock)) {
        return -1;
      }
      beforeGrant.run();
      grant(lock);
    }
    return lock.lastCommitAtGrant;
  }

  private boolean isQueued(Lock lock) {
    return byName.containsKey(new Name(lock.lease.id, lock.request.ticket));
  }

  private Lock enqueue(Lease lease, Request request) {
    Lock lock = new Lock(lease, request);
    Lock earlier = byName.get(new Name(lease.id, request.replaces));
    release(lease, request.replaces);
    byName.put(new Name(lease.id, request.ticket), lock);
    request.tableIds.forEach(
        id -> byTable.computeIfAbsent(id, unused -> new ArrayList<>()).add(lock));
    if (earlier != null) {
      lock.holdsCatalog = earlier.holdsCatalog && lock.wantsCatalog();
      // A holder that only changes its lock keeps its turn.
      if (earlier.granted
          && !Collections.disjoint(earlier.request.tableIds, request.tableIds)
          && countAhead(lock, false) == 0) {
        grant(lock);
      }
    }
    return lock;
  }

  private void grant(Lock lock) {
    if (!lock.granted) {
      lock.granted = true;
      lock.holdsCatalog = lock.wantsCatalog();
      lock.lastCommitAtGrant = clock.lastCommit();
      lock.grantNanos = nanoTime.getAsLong();
    }
  }

  /** How many are in its way, at the table where most are. */
  private int countAhead(Lock lock, boolean withWaiters) {
    long now = nanoTime.getAsLong();
    Lease catalogHolder = catalogHolder();
    int most = 0;
    for (long tableId : lock.request.tableIds) {
      int ahead = 0;
      boolean earlier = withWaiters;
      for (Lock other : locksOn(tableId)) {
        if (other.equals(lock)) {
          earlier = false;
        } else if (other.excludes(tableId, lock.lease, lock.request.tenant)) {
          // The catalog's holder may need more locks before it lets go.
          boolean stalled =
              catalogHolder != null && other.wantsCatalog() && !other.lease.equals(catalogHolder);
          boolean queued = earlier && !stalled && now - other.seenNanos < ABSENT_NANOS;
          ahead += other.holds(tableId) || queued ? 1 : 0;
        }
      }
      most = Math.max(most, ahead);
    }
    return most;
  }

  private List<Lock> locksOn(long tableId) {
    return byTable.getOrDefault(tableId, List.of());
  }

  @Nullable
  Lease catalogHolder() {
    for (Lock lock : locksOn(Oracle.CATALOG)) {
      if (lock.holdsCatalog) {
        return lock.lease;
      }
    }
    return null;
  }

  boolean holdsCatalog(Lease lease, long ticket) {
    Lock lock = byName.get(new Name(lease.id, ticket));
    return lock != null && lock.holdsCatalog;
  }

  private void releaseIdle(List<Long> tableIds) {
    for (long tableId : tableIds) {
      for (Lock lock : List.copyOf(locksOn(tableId))) {
        if (lock.granted && lock.lease.report().idleTickets().contains(lock.request.ticket)) {
          release(lock.lease, lock.request.ticket);
        }
      }
    }
  }

  /** Whether another session holds a table that it writes, or whose rows it locks. */
  boolean block(Lease lease, Proposal proposal) {
    if (byName.isEmpty()) {
      return false;
    }
    List<Long> tableIds = Stream.concat(proposal.written().stream(), proposal.locked().stream())
        .map(Proposal.Keys::tableId)
        .toList();
    releaseIdle(tableIds);
    Lock own = byName.get(new Name(lease.id, proposal.session()));
    for (long tableId : tableIds) {
      for (Lock lock : locksOn(tableId)) {
        if (lock.granted && !lock.equals(own) && lock.excludes(tableId, lease, proposal.tenant())) {
          return true;
        }
      }
    }
    return false;
  }

  boolean isHeldSince(Lease lease, long ticket, long commit) {
    Lock lock = byName.get(new Name(lease.id, ticket));
    return lock != null && lock.granted && lock.lastCommitAtGrant <= commit;
  }

  /** Ends a ticket, even one that has yet to come. 0 is none. */
  void release(Lease lease, long ticket) {
    if (ticket == 0) {
      return;
    }
    lease.end(ticket);
    Lock lock = byName.remove(new Name(lease.id, ticket));
    if (lock != null) {
      for (long tableId : lock.request.tableIds) {
        byTable.computeIfPresent(
            tableId, (id, locks) -> locks.remove(lock) && locks.isEmpty() ? null : locks);
      }
      if (lock.granted) {
        long held = Math.min(MAX_PAUSE_NANOS, nanoTime.getAsLong() - lock.grantNanos);
        usualHoldNanos += (held - usualHoldNanos) / 8;
      }
      log.signal();
    }
  }

  void releaseIf(Lease lease, LongPredicate tickets) {
    byName.keySet().stream()
        .filter(name -> name.front == lease.id && tickets.test(name.ticket))
        .toList()
        .forEach(name -> release(lease, name.ticket));
  }
}
