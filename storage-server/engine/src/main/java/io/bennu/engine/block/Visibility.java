package io.bennu.engine.block;

import io.bennu.api.ReadView;
import io.bennu.exec.expiry.Lifetimes;
import java.util.function.LongSupplier;

/**
 * What a read sees: the versions committed by {@code commit} and dated below {@code before}, unless
 * they have expired by {@code now}. An {@link ReadView#UNBOUNDED unbounded} read sees every date.
 */
public record Visibility(long commit, long before, long now, Lifetimes lifetimes) {
  /** Everything, published or not, and whatever the table's TTL. */
  public static final Visibility ALL = new Visibility(Long.MAX_VALUE, ReadView.UNBOUNDED);

  /** A time at which nothing has expired. Rows that lapsed have still lost their older cells. */
  public static final long BEFORE_EXPIRY = -1;

  /** Only for questions about versions: it ignores the table's TTL. */
  public Visibility(long commit, long before) {
    this(commit, before, BEFORE_EXPIRY, Lifetimes.NONE);
  }

  /**
   * A read of a table. Expiry is judged at its bound, or without one at its snapshot's time.
   *
   * @param snapshotTime is asked only if the answer matters
   */
  public static Visibility of(
      Lifetimes lifetimes, long commit, long before, LongSupplier snapshotTime) {
    if (!lifetimes.areSet()) {
      return new Visibility(commit, before);
    }
    long now = before == ReadView.UNBOUNDED ? snapshotTime.getAsLong() : Math.max(0, before) - 1;
    return new Visibility(commit, before, now, lifetimes.asOf(commit));
  }

  /** The newest state of a table, published or not, at a time. */
  public static Visibility newest(Lifetimes lifetimes, long now) {
    return lifetimes.areSet()
        ? new Visibility(Long.MAX_VALUE, ReadView.UNBOUNDED, now, lifetimes)
        : ALL;
  }

  /** The greatest timestamp that it sees. */
  public long upTo() {
    return before == ReadView.UNBOUNDED ? Long.MAX_VALUE : Math.max(0, before) - 1;
  }

  /** Whether a version is early enough. It may have expired. */
  public boolean sees(long timestamp, long versionCommit) {
    return versionCommit <= commit && timestamp <= upTo();
  }

  /** Whether a row has expired, if this is its last upsert. */
  public boolean hasExpired(long timestamp, long versionCommit) {
    return lifetimes.row().expiresAt(timestamp, versionCommit) <= now;
  }

  /** Whether this version of a cell has expired on its own. */
  boolean hasExpired(int columnId, long timestamp, long versionCommit) {
    return lifetimes.cellExpiresAt(columnId, timestamp, versionCommit) <= now;
  }
}
