package io.bennu.engine.commit;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.disk.Log;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Logs commits in order and then publishes them. Whichever waiting thread finds the log idle writes
 * for all, so a lone commit needs no other thread and concurrent ones share one forced write.
 *
 * <p>If the log refuses, the commits stay queued, as they are in the deltas already. Each later
 * call tries again, and no new commit is taken until one succeeds.
 */
final class GroupCommit {
  private final Log log;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<Waiter> waiters = new ArrayList<>();
  private List<ByteWriter> queued = new ArrayList<>();
  private long lastQueued;
  private boolean forceQueued;
  private boolean writing;
  private volatile long published;
  private volatile @Nullable Throwable failure;

  /** The last commit of the last write that the log refused. */
  private volatile long stalledAt;

  /** Of the records that are queued or being written. */
  private final AtomicLong unloggedBytes = new AtomicLong();

  private record Waiter(long commit, Semaphore turn) {}

  GroupCommit(Log log, long lastCommit) {
    this.log = log;
    this.lastQueued = lastCommit;
    this.published = lastCommit;
  }

  /** Every commit up to this one is whole and logged. */
  long published() {
    return published;
  }

  /** Call in commit order. A commit that is durable by other means has no record. */
  void enqueue(long commit, @Nullable ByteWriter record, boolean force) {
    lock.lock();
    try {
      if (record != null) {
        queued.add(record);
        unloggedBytes.addAndGet(record.size());
      }
      lastQueued = commit;
      forceQueued |= force;
    } finally {
      lock.unlock();
    }
  }

  /** Returns once a commit that was enqueued is published, or throws why it is not yet. */
  void await(long commit) {
    while (published < commit) {
      Waiter waiter = null;
      List<Waiter> woken = List.of();
      BennuException refusal = null;
      lock.lock();
      try {
        if (writing) {
          waiter = new Waiter(commit, new Semaphore(0));
          waiters.add(waiter);
        } else {
          if (published < commit && failure == null) {
            refusal = writeQueued();
          }
          woken = takeWoken();
        }
      } finally {
        lock.unlock();
      }
      woken.forEach(each -> each.turn.release());
      if (waiter != null) {
        waiter.turn.acquireUninterruptibly();
      } else if (refusal != null) {
        throw refusal;
      } else if (published < commit) {
        requireIntact();
      }
    }
  }

  /**
   * Those whose wait is over, and first one other to write next. Waking more would waste a core.
   */
  private List<Waiter> takeWoken() {
    if (waiters.isEmpty()) {
      return List.of();
    }
    List<Waiter> woken = new ArrayList<>();
    boolean hasWriter = false;
    for (Iterator<Waiter> each = waiters.iterator(); each.hasNext(); ) {
      Waiter waiter = each.next();
      if (waiter.commit <= published || failure != null) {
        woken.add(waiter);
        each.remove();
      } else if (!hasWriter) {
        hasWriter = true;
        woken.add(0, waiter);
        each.remove();
      }
    }
    return woken;
  }

  /** Returns the log's refusal, if any. */
  private @Nullable BennuException writeQueued() {
    List<ByteWriter> records = queued;
    long last = lastQueued;
    boolean force = forceQueued;
    long bytes = unloggedBytes.get();
    BennuException refusal = null;
    queued = new ArrayList<>(4);
    forceQueued = false;
    writing = true;
    lock.unlock();
    try {
      log.append(records, force);
      published = last;
    } catch (BennuException e) {
      refusal = e;
    } catch (RuntimeException | Error e) {
      fail(e);
    } finally {
      lock.lock();
      writing = false;
    }

    if (refusal == null) {
      unloggedBytes.addAndGet(-bytes);
    } else {
      stalledAt = last;
      records.addAll(queued);
      queued = records;
      forceQueued |= force;
    }
    return refusal;
  }

  /** Nothing more is published, so what was half applied stays hidden until a restart drops it. */
  void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  /** Refuses unless the log can take a record of this size after those that are queued. */
  void requireRoom(long bytes) {
    log.requireRoom(unloggedBytes.get() + bytes);
  }

  /** Refuses unless the log has taken, or now takes, the commits that it once refused. */
  void requireHealthy() {
    requireIntact();
    if (stalledAt > published) {
      await(stalledAt);
    }
  }

  /** Refuses after a {@link #fail}. */
  void requireIntact() {
    Throwable cause = failure;
    if (cause != null) {
      throw SqlError.STORAGE_FAILURE.with(
          "The database takes no more writes, after this failure: " + cause
              + " Remove its cause and open the database again. Reads still work.",
          cause);
    }
  }
}
