package io.bennu.cluster.oracle;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The fronts that have the database open. Their leases are stored, and so outlast a failover. */
final class Leases {
  private static final long TERM_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Clients back off while a region is away, and so are slow to find it again. */
  private static final long TERM_AFTER_FAILOVER_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** A longer silence of all fronts is likely the oracle's own stall, and does not count. */
  private static final long MAX_STEP_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final int REMEMBERED_ENDS = 1024;

  private final SystemLog log;
  private final Tenure tenure;
  private final Map<Long, Lease> live = new HashMap<>();
  private final Map<Long, Lease> ended = new LinkedHashMap<>();

  /** No lease may start with an id up to this, as it may have been one before. */
  private long usedUpTo;

  private long time;
  private long defining;

  /** As of the last {@link #survey}: only these transactions may be open. */
  private long openFrom;

  private final Set<Long> openBelow = new HashSet<>();

  Leases(SystemLog log, Tenure tenure) {
    this.log = log;
    this.tenure = tenure;
    usedUpTo = tenure.epoch();
    openFrom = tenure.epoch() + 1;
  }

  void restore(long id, long lastWrite) {
    Lease lease = new Lease(id, tenure.epoch() + 1, log.root.marks);
    lease.lastWrite = lastWrite;
    lease.expiresAt = TERM_AFTER_FAILOVER_NANOS;
    live.put(id, lease);
  }

  /** Starts a lease, if the id is one that this oracle has issued and no lease has had. */
  void join(long id, long published) {
    long birth = tenure.take(1);
    if (id > usedUpTo && id < birth && !live.containsKey(id) && !ended.containsKey(id)) {
      Lease lease = new Lease(id, birth, new Oracle.Marks(published, birth));
      live.put(id, lease);
      recordWrite(lease, 0);
    }
  }

  /** Null if it has ended. */
  @Nullable
  Lease renew(long id) {
    Lease lease = live.get(id);
    if (lease != null) {
      lease.expiresAt = time + TERM_NANOS;
    }
    return lease;
  }

  void recordWrite(Lease lease, long number) {
    lease.lastWrite = number;
    log.putState(SystemCells.front(lease.id, number));
    lease.storedIn = log.tail();
  }

  void end(Lease lease) {
    live.remove(lease.id);
    lease.ended = true;
    log.delete(SystemCells.front(lease.id, 0));
    lease.storedIn = log.tail();
    ended.put(lease.id, lease);
    if (ended.size() > REMEMBERED_ENDS) {
      long oldest = ended.keySet().iterator().next();
      ended.remove(oldest);
      usedUpTo = Math.max(usedUpTo, oldest);
    }
  }

  /** Lets time pass, and returns the leases that have run out. */
  List<Lease> expired(long elapsedNanos) {
    time += Math.min(elapsedNanos, MAX_STEP_NANOS);
    return live.values().stream().filter(lease -> lease.expiresAt < time).toList();
  }

  /** Waits until the end of a lease is stored. Returns its last write, or -1 if that is unknown. */
  long lastWriteOfEnded(long id) {
    Lease lease = ended.get(id);
    if (lease == null) {
      return -1;
    }
    log.awaitBatch(lease.storedIn);
    return lease.lastWrite;
  }

  boolean isAlive(long id) {
    lastWriteOfEnded(id);
    return live.containsKey(id);
  }

  /** Works out which transactions may be open, and returns what the fronts need. */
  Oracle.Marks survey(long published) {
    long oldestRead = published;
    openFrom = tenure.take(1);
    long oldestTransaction = openFrom;
    openBelow.clear();
    for (Lease lease : live.values()) {
      Report report = lease.report();
      oldestRead = Math.min(oldestRead, report.oldestRead());
      oldestTransaction = Math.min(oldestTransaction, report.nextTransaction());
      openFrom = Math.min(openFrom, lease.openFrom());
      for (long transaction : report.transactions()) {
        // Even one that cannot commit: its front may yet ask whether it did.
        oldestTransaction = Math.min(oldestTransaction, transaction);
        if (transaction >= lease.birth) {
          openBelow.add(transaction);
        }
      }
    }
    if (defining != 0) {
      oldestTransaction = Math.min(oldestTransaction, defining);
      openBelow.add(defining);
    }
    return new Oracle.Marks(oldestRead, oldestTransaction);
  }

  /** Keeps the transaction of a definition open, which no front reports. 0 is none. */
  void setDefining(long transaction) {
    defining = transaction;
  }

  /** False only if no front can commit it any more. */
  boolean mayBeOpen(long transaction) {
    return transaction >= openFrom || openBelow.contains(transaction);
  }

  long oldestOpen() {
    return openBelow.stream().reduce(openFrom, Math::min);
  }
}
