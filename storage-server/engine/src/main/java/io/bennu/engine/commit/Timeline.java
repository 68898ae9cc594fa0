package io.bennu.engine.commit;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.disk.Log;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The order of a database's commits: the commit lock, the clock, and what has been published. */
public sealed class Timeline permits SharedTimeline {
  private static final long SMALL_COMMIT_BYTES = 256 << 10;
  private static final long PAUSE_NANOS = 50_000;

  private final ReentrantLock lock = new ReentrantLock();
  private final CommitClock clock;
  private final GroupCommit group;
  private final Log log;
  private boolean closed;

  /** Every commit dated by the clock before this has been published. */
  private final AtomicLong settledBefore = new AtomicLong();

  public Timeline(Log log, CommitClock clock) {
    this.log = log;
    this.clock = clock;
    this.group = new GroupCommit(log, clock.lastCommit());
  }

  public CommitClock clock() {
    return clock;
  }

  /** Call before a read chooses its commit or looks a name up. Only a cluster has work to do. */
  public void catchUp() {}

  /** The newest commit that reads may see. */
  public long published() {
    return group.published();
  }

  /** Runs an action between two commits. */
  public <T> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  public void runLocked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }

  /** Refuses if an earlier failure has left the deltas or the log in doubt. */
  public void requireHealthy() {
    group.requireHealthy();
  }

  /**
   * Throws what a commit of a few hundred KB would be refused with now, for the state of the disk.
   */
  public void requireWritable() {
    group.requireHealthy();
    group.requireRoom(SMALL_COMMIT_BYTES);
  }

  /** Refuses a commit that the log would not take. Call before it is applied, under the lock. */
  void requireRoom(long recordBytes) {
    group.requireRoom(recordBytes);
  }

  Condition newCondition() {
    return lock.newCondition();
  }

  /** Stamps the next commit. Needs the lock, which {@link #issue} must then share. */
  Stamp stamp(long chosenTimestamp) {
    if (closed) {
      throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
    }
    group.requireHealthy();
    return clock.next(chosenTimestamp);
  }

  /** Queues a commit that has been applied. */
  void issue(Stamp stamp, @Nullable ByteWriter record, boolean force) {
    group.enqueue(stamp.commit(), record, force);
    clock.issued(stamp);
  }

  /** Makes a commit of a change that makes itself durable. */
  public void commitUnlogged(long chosenTimestamp, Consumer<Stamp> change) {
    awaitPublished(locked(() -> {
      Stamp stamp = stamp(chosenTimestamp);
      change.accept(stamp);
      issue(stamp, null, false);
      return stamp.commit();
    }));
  }

  public void awaitPublished(long commit) {
    group.await(commit);
  }

  /** Waits for a commit of the caller's own, which can no longer be taken back. */
  void awaitOwn(long commit) {
    try {
      awaitPublished(commit);
    } catch (BennuException e) {
      throw SqlError.COMMIT_OUTCOME_UNKNOWN.with(
          "The disk failed in the middle of this commit, which may yet take effect, whole. Read its rows once writes work again. "
              + e.getMessage(),
          e);
    }
  }

  /** Returns once a commit and all before it would survive a loss of power. */
  public void awaitForced(long commit) {
    group.await(commit);
    log.append(List.of(), true);
  }

  /** Waits for the commits in flight that a read with this bound would see, so that it repeats. */
  public void settle(long before) {
    if (before > settledBefore.get() && before > CommitClock.millisOf(published())) {
      long fence = locked(clock::fence);
      if (awaitOutcome(locked(clock::lastCommit))) {
        settledBefore.accumulateAndGet(fence, Math::max);
      }
    }
  }

  /**
   * Returns once every commit that the clock dates below the bound is in. If the bound takes in the
   * millisecond that is running, that means waiting for its end. A later bound cannot be settled.
   */
  public void settleWhole(long before) {
    clock.moveOnFrom(before - 1);
    while (System.currentTimeMillis() == before - 1) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    settle(before);
  }

  /** Returns true once a commit is published, or false once the log has failed without it. */
  boolean awaitOutcome(long commit) {
    try {
      awaitPublished(commit);
      return true;
    } catch (BennuException e) {
      return false;
    }
  }

  /** Runs a step that cannot be undone halfway. If it fails, the database takes no more writes. */
  public void guarded(Runnable step) {
    group.requireIntact();
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      group.fail(e);
      group.requireIntact();
    }
  }

  /** Likewise for a step that starts with a write to the entries, which may refuse all of it. */
  public void guardedOnceWritten(Runnable step) {
    group.requireIntact();
    try {
      step.run();
    } catch (BennuException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      group.fail(e);
      group.requireIntact();
    }
  }

  /** Refuses later commits, and returns the number of the last one. */
  public long close() {
    return locked(() -> {
      closed = true;
      return clock.lastCommit();
    });
  }
}
