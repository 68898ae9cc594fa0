package io.bennu.cluster.oracle;

import io.bennu.cluster.base.Region;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What has become of each transaction, and which commits are published. */
final class Ledger {
  private final SystemLog log;
  private final Region region;
  private final Tenure tenure;
  private final Leases leases;
  private final RecentCommits recent;
  private final Set<Long> aborted = new HashSet<>();
  private final Deque<Long> unpublished = new ArrayDeque<>();
  private long published;
  private long lastPosition;
  private long lastDatedByFront;
  private long settledBefore;
  private volatile long forgottenBelow;

  Ledger(SystemLog log, Region region, Tenure tenure, Leases leases) {
    this.log = log;
    this.region = region;
    this.tenure = tenure;
    this.leases = leases;
    recent = new RecentCommits(tenure.epoch());
    published = tenure.epoch();
    lastPosition = published;
    Root root = log.root;
    settledBefore = root.ceilingMillis;
    forgottenBelow = root.forgottenBelow;
    if (root.definedTransaction != 0 && root.definedTransaction >= forgottenBelow) {
      region.put(List.of(SystemCells.record(root.definedTransaction, root.definedCommit)), true);
    }
  }

  long published() {
    return published;
  }

  long firstUnpublished() {
    return unpublished.isEmpty() ? Long.MAX_VALUE : unpublished.getFirst();
  }

  void awaitPublished(long commit) {
    log.await(() -> published >= commit);
  }

  /** The greatest number that a commit has, or has left for one of its rows. */
  long lastPosition() {
    return lastPosition;
  }

  /** Waits for the commits that a read of the past with this bound would see. */
  void settle(long before) {
    settledBefore = Math.max(settledBefore, before);
    long datedByFront = lastDatedByFront;
    log.await(
        () -> published >= datedByFront && CommitClock.millisOf(firstUnpublished()) >= before);
  }

  /** Whether it is too late for a proposal to commit with this stamp. */
  boolean isPastDeadline(Proposal proposal, Stamp stamp) {
    return proposal.deadline() == Proposal.UNTIL_READ
        ? stamp.timestamp() < settledBefore
        : CommitClock.millisOf(stamp.commit()) >= proposal.deadline();
  }

  /** Queues a commit, with its writes if it has any. */
  void issue(Stamp stamp, @Nullable Proposal writes) {
    long commit = stamp.commit();
    tenure.clock().issued(stamp);
    lastPosition = commit + (writes == null ? 0 : Math.max(0, writes.rowCount() - 1));
    if (writes != null) {
      lastDatedByFront = writes.deadline() == Proposal.UNTIL_READ ? commit : lastDatedByFront;
      tenure.clock().reserve(stamp, writes.rowCount());
      recent.add(writes.transaction(), commit);
      log.putRecord(writes.transaction(), commit);
      if (writes.force()) {
        log.force();
      }
    }
    tenure.cover();
    unpublished.add(commit);
    log.whenDurable(() -> published = unpublished.removeFirst());
  }

  /** Does nothing to a transaction that has committed. */
  void abort(long transaction) {
    if (leases.mayBeOpen(transaction)) {
      aborted.add(transaction);
    }
  }

  /** For a transaction that has not committed. */
  boolean isOpen(long transaction) {
    return leases.mayBeOpen(transaction) && !aborted.contains(transaction);
  }

  /**
   * Its commit number, published or not; 0 if it has none; or {@link Oracle#FORGOTTEN}. It may let
   * go of the lock, and the result is as of its return.
   */
  long commitOf(long transaction) {
    while (true) {
      long commit = recent.commitOf(transaction);
      if (commit != 0 || recent.covers(transaction) || transaction <= 0) {
        return commit;
      }
      int evictions = recent.evictions();
      commit = read(new TreeSet<>(Set.of(transaction))).getOrDefault(transaction, 0L);
      if (commit != 0) {
        return commit;
      }
      if (evictions == recent.evictions()) {
        return transaction < forgottenBelow ? Oracle.FORGOTTEN : recent.commitOf(transaction);
      }
    }
  }

  private Map<Long, Long> read(NavigableSet<Long> transactions) {
    log.lock.unlock();
    try {
      return SystemCells.readRecords(region, transactions);
    } finally {
      log.lock.lock();
    }
  }

  /** As {@link Oracle#decisions}. It may let go of the lock. */
  long[] decisions(long[] transactions) {
    long[] decisions = new long[transactions.length];
    NavigableSet<Long> older = new TreeSet<>();
    for (int i = 0; i < decisions.length; i++) {
      long transaction = transactions[i];
      long commit = recent.commitOf(transaction);
      decisions[i] = commit != 0 ? commit : isOpen(transaction) ? Oracle.OPEN : Oracle.ABORTED;
      if (commit == 0
          && !recent.covers(transaction)
          && transaction >= Math.max(1, forgottenBelow)) {
        older.add(transaction);
      }
    }
    Map<Long, Long> stored = older.isEmpty() ? Map.of() : read(older);
    for (int i = 0; i < decisions.length; i++) {
      long decision = stored.getOrDefault(transactions[i], decisions[i]);
      decisions[i] = transactions[i] < forgottenBelow
          ? Oracle.FORGOTTEN
          : decision > published ? Oracle.OPEN : decision;
    }
    return decisions;
  }

  /** Records go when they are next flushed or compacted, so this writes only the root. */
  void forget(long below) {
    long allowed = Math.min(below, log.root.marks.oldestTransaction());
    if (allowed > log.root.forgottenBelow) {
      log.root.forgottenBelow = allowed;
      log.putRoot();
      log.force();
      log.whenDurable(() -> forgottenBelow = allowed);
    }
    log.await(() -> forgottenBelow >= allowed);
  }

  /** Needs no lock. */
  long forgottenBelow() {
    return forgottenBelow;
  }

  void prune() {
    aborted.removeIf(transaction -> !leases.mayBeOpen(transaction));
  }
}
