package io.bennu.cluster.oracle;

import io.bennu.api.Commit;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.CommitClock;
import java.util.function.LongSupplier;

/**
 * One oracle's right to tell the time and give out numbers. Each write proves that the region is
 * still its own, and the root holds a ceiling on both. A successor waits until that proof is too
 * old to use, and starts above the ceiling, which the system's clock has by then reached.
 */
final class Tenure {
  private final SystemLog log;
  private final CommitClock clock;
  private final LongSupplier wallMillis;
  private final LongSupplier nanoTime;
  private final long lengthNanos;
  private final long lengthMillis;
  private final long epoch;
  private final long startNanos;
  private long durableCeiling = -1;
  private long lastRenewal;

  Tenure(SystemLog log, LongSupplier wallMillis, OracleTiming timing) {
    this.log = log;
    this.wallMillis = wallMillis;
    nanoTime = timing.nanoTime();
    lengthNanos = timing.tenure().toNanos();
    lengthMillis = timing.tenure().toMillis();
    boolean first = log.root.ceilingMillis == 0;
    epoch = first ? 0 : CommitClock.lastCommitAt(log.root.ceilingMillis);
    clock = new CommitClock(wallMillis, epoch);
    // The margin is for clocks that run at different speeds.
    startNanos = nanoTime.getAsLong() + (first ? 0 : lengthNanos + lengthNanos / 16);
  }

  CommitClock clock() {
    return clock;
  }

  /** Earlier oracles gave out only numbers up to this, and this one gives only greater ones. */
  long epoch() {
    return epoch;
  }

  /** @throws Again while an earlier oracle may still answer */
  void requireStarted(long nowNanos) {
    if (startNanos - nowNanos > 0) {
      throw new Again(startNanos - nowNanos);
    }
  }

  /** Returns the first of some new numbers. */
  long take(int count) {
    Stamp first = clock.next(Commit.CLOCK);
    clock.reserve(first, count);
    return first.commit();
  }

  /** Makes sure that the ceiling covers the numbers so far when the queued writes are stored. */
  void cover() {
    if (reachedMillis() > log.root.ceilingMillis) {
      renew();
    }
  }

  private long reachedMillis() {
    return CommitClock.millisOf(clock.next(Commit.CLOCK).commit());
  }

  /** Returns once what the oracle has worked out so far may be told. It may let go of the lock. */
  void prove() {
    long reached = reachedMillis();
    long age = nanoTime.getAsLong() - log.ownedAtNanos();
    if (reached > durableCeiling || age >= lengthNanos) {
      renew();
      log.awaitBatch(lastRenewal);
    } else if (reached + lengthMillis / 2 > durableCeiling || age >= lengthNanos / 2) {
      if (log.isDurable(lastRenewal)) {
        renew();
      }
      log.writeIfIdle();
    }
  }

  private void renew() {
    long reached = reachedMillis();
    long ceiling = Math.max(log.root.ceilingMillis, reached + lengthMillis);
    log.root.ceilingMillis = ceiling;
    log.putRoot();
    // After a loss of power the system's clock has passed the ceiling, unless it lags.
    if (durableCeiling < 0 || reached - wallMillis.getAsLong() > lengthMillis) {
      log.force();
    }
    log.whenDurable(() -> durableCeiling = ceiling);
    lastRenewal = log.tail();
  }
}
