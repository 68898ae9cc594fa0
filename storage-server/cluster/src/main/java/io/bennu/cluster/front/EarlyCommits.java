package io.bennu.cluster.front;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.shared.BackgroundRetries;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The commits, of any process, that take their timestamp long before they are decided. Each is
 * announced in the catalog first, so that a read of a time in between can wait for it and see it,
 * as any later read of that time will. Any thread may call it.
 */
final class EarlyCommits {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Front front;
  private final BackgroundRetries retries;
  private final Map<Long, Early> byTransaction = new ConcurrentHashMap<>();

  /** No other commit writes its tables from its transaction's id until it is decided. */
  private static final class Early {
    final long transaction;
    final List<Long> tableIds;
    volatile long decision = Oracle.OPEN;
    volatile boolean watched;

    Early(long transaction, List<Long> tableIds) {
      this.transaction = transaction;
      this.tableIds = tableIds;
    }
  }

  EarlyCommits(Front front, BackgroundRetries retries) {
    this.front = front;
    this.retries = retries;
  }

  /**
   * Begins such a transaction, and returns its id. The caller has the tables locked for all
   * tenants, and takes the timestamp from a later snapshot.
   */
  long announce(Set<Long> tableIds) {
    long transaction = front.oracle().begin();
    ByteWriter ids = new ByteWriter(32);
    ids.putCount(tableIds.size());
    tableIds.forEach(ids::putLong);
    boolean announced = false;
    try {
      front.oracle().write(List.of(new Oracle.Entry(key(transaction), ids.toArray())));
      // The snapshots from now on then have greater numbers than its id.
      front.tick();
      announced = true;
      return transaction;
    } catch (BennuException e) {
      throw e.error() == SqlError.COMMIT_OUTCOME_UNKNOWN
          ? SqlError.CONNECTION_LOST.with("The oracle is out of reach. Nothing was written.", e)
          : e;
    } finally {
      if (!announced) {
        front.oracle().abandon(transaction);
      }
    }
  }

  private static byte[] key(long transaction) {
    return EntryKind.EARLY.key(transaction);
  }

  /** Is shown each entry that the catalog is given. */
  void follow(byte[] key, byte[] value) {
    if (key[0] == EntryKind.EARLY.prefix()) {
      byTransaction.computeIfAbsent(
          EntryKind.number(key, 0),
          id -> new Early(id, new ByteReader(value).getList(ByteReader::getLong)));
    }
  }

  /** As {@link io.bennu.engine.shared.SharedRows#seenAt}. */
  long seenAt(long tableId, long snapshot, long before, BooleanSupplier cancelled) {
    long seen = snapshot;
    for (Early early : byTransaction.values()) {
      if (early.transaction < snapshot
          && CommitClock.millisOf(early.transaction) < before
          && early.tableIds.contains(tableId)) {
        await(early, cancelled);
        seen = Math.max(seen, early.decision);
      }
    }
    if (seen > front.published()) {
      front.catchUp();
    }
    return seen;
  }

  private void await(Early early, BooleanSupplier cancelled) {
    while (!isDecided(early)) {
      LockSupport.parkNanos(POLL_NANOS);
      if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
        throw SqlError.CANCELLED.with(
            "Cancelled while waiting for a commit that is dated before the time to read.");
      }
    }
  }

  private boolean isDecided(Early early) {
    if (early.decision == Oracle.OPEN) {
      long decision = front.oracle().decisions(new long[] {early.transaction})[0];
      if (decision != Oracle.OPEN) {
        early.decision = decision;
      }
    }
    return early.decision != Oracle.OPEN;
  }

  /**
   * Forgets those that every read sees anyway, and has the rest watched. It does not wait for the
   * oracle. One thread at a time.
   */
  void tidy(long oldestRead) {
    for (Early early : byTransaction.values()) {
      if (!early.watched) {
        early.watched = true;
        retries.later(() -> tryWithdraw(early));
      }
    }
    byTransaction
        .values()
        .removeIf(early -> early.decision != Oracle.OPEN && early.decision <= oldestRead);
  }

  /** Every process sees to that, as the writer may have died. */
  private boolean tryWithdraw(Early early) {
    if (!isDecided(early)) {
      return false;
    }
    byte[] key = key(early.transaction);
    if (front.engine().parts().entries().get(key) != null) {
      front.oracle().write(List.of(new Oracle.Entry(key, null)));
    }
    return true;
  }
}
