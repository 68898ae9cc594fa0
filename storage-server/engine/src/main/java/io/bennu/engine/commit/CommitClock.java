package io.bennu.engine.commit;

import io.bennu.api.Commit;
import io.bennu.api.error.SqlError;
import io.bennu.engine.block.Stamp;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Issues commit numbers. The high bits of a number are the clock's milliseconds, so the clock never
 * goes backwards, even across a restart, and a version's age can be read from its commit number.
 */
public final class CommitClock {
  private static final int COUNTER_BITS = 16;
  private static final long MAX_LEAD_MILLIS = 5_000;

  private final LongSupplier wallMillis;
  private final Lead lead = new Lead(System::nanoTime);
  private volatile long last;

  /** No later commit is dated before this. */
  private final AtomicLong floorMillis = new AtomicLong();

  /** Nor has it a number up to this. */
  private long reserved;

  public CommitClock(LongSupplier wallMillis, long lastCommit) {
    this.wallMillis = wallMillis;
    this.last = lastCommit;
  }

  public static long millisOf(long commit) {
    return commit >> COUNTER_BITS;
  }

  /** The greatest number that a commit made by this time can have. */
  public static long lastCommitAt(long millis) {
    return millis >= millisOf(Long.MAX_VALUE)
        ? Long.MAX_VALUE
        : ((Math.max(0, millis) + 1) << COUNTER_BITS) - 1;
  }

  /** The stamp of a commit's versions that are dated by the clock. */
  public static Stamp stampOf(long commit) {
    return new Stamp(millisOf(commit), commit, false);
  }

  /** The stamp of a commit's index entries. */
  public static Stamp ofEntries(long commit) {
    return new Stamp(millisOf(commit), commit, false, true);
  }

  public long lastCommit() {
    return last;
  }

  private long reachedMillis() {
    return Math.max(floorMillis.get(), millisOf(last));
  }

  /**
   * Ends this millisecond if the time stands at it, waiting for a system's clock that was set back.
   * That takes as long as it would in a {@link Lead}, so the system's clock still catches up.
   */
  public void moveOnFrom(long millis) {
    if (reachedMillis() == millis && wallMillis.getAsLong() < millis) {
      LockSupport.parkNanos(Lead.NANOS_PER_MILLI);
      floorMillis.accumulateAndGet(millis + 1, Math::max);
    }
  }

  public long nowMillis() {
    long reached = reachedMillis();
    long wall = wallMillis.getAsLong();
    if (reached - wall <= MAX_LEAD_MILLIS) {
      lead.end();
      return Math.max(wall, reached);
    }
    return floorMillis.accumulateAndGet(lead.advance(reached, wall), Math::max);
  }

  /**
   * Makes sure that no later commit by the clock is dated before now, and returns now. Without the
   * lock, a commit that is being stamped may still be.
   */
  public long fence() {
    long now = nowMillis();
    if (now > floorMillis.get()) {
      floorMillis.accumulateAndGet(now, Math::max);
    }
    return now;
  }

  /** Stamps the next commit. Needs the lock. It counts only once it is {@link #issued}. */
  public Stamp next(long chosenTimestamp) {
    long commit = Math.max(Math.max(last, reserved) + 1, nowMillis() << COUNTER_BITS);
    if (chosenTimestamp == Commit.CLOCK) {
      return stampOf(commit);
    }
    if (chosenTimestamp < 0
        || chosenTimestamp > Math.max(millisOf(commit), wallMillis.getAsLong() + MAX_LEAD_MILLIS)) {
      throw SqlError.BAD_ARGUMENT.with(
          "Cannot write at the timestamp %d: the store's clock reads %d, and a write dated more than %d ms ahead would hide later ones. Give CurrentSCN in epoch milliseconds, and not in the future."
              .formatted(chosenTimestamp, millisOf(commit), MAX_LEAD_MILLIS));
    }
    return new Stamp(
        chosenTimestamp,
        Math.max(commit, chosenTimestamp << COUNTER_BITS),
        chosenTimestamp < millisOf(last));
  }

  /** Leaves a number for each of a commit's rows, as its position in a journal. Needs the lock. */
  public void reserve(Stamp stamp, long rows) {
    reserved = Math.max(reserved, stamp.commit() + rows - 1);
  }

  public void issued(Stamp stamp) {
    last = stamp.commit();
  }
}
