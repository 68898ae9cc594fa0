package io.bennu.engine.commit;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.disk.Log;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Logs commits in order and then publishes them. Whichever waiting thread finds the log idle writes
 * for all, so a lone commit needs no other thread and concurrent ones share one forced write.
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
      }
      lastQueued = commit;
      forceQueued |= force;
    } finally {
      lock.unlock();
    }
  }

  /** Returns once a commit that was enqueued is published. */
  void await(long commit) {
    while (published < commit) {
      Waiter waiter = null;
      List<Waiter> woken = List.of();
      lock.lock();
      try {
        if (writing) {
          waiter = new Waiter(commit, new Semaphore(0));
          waiters.add(waiter);
        } else {
          if (published < commit && failure == null) {
            writeQueued();
          }
          woken = takeWoken();
        }
      } finally {
        lock.unlock();
      }
      woken.forEach(each -> each.turn.release());
      if (waiter != null) {
        waiter.turn.acquireUninterruptibly();
      } else if (published < commit) {
        requireHealthy();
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

  private void writeQueued() {
    List<ByteWriter> records = queued;
    long last = lastQueued;
    boolean force = forceQueued;
    queued = new ArrayList<>(4);
    forceQueued = false;
    writing = true;
    lock.unlock();
    try {
      log.append(records, force);
      published = last;
    } catch (RuntimeException | Error e) {
      fail(e);
    } finally {
      lock.lock();
      writing = false;
    }
  }

  /** Nothing more is published, so what was half applied stays hidden until a restart drops it. */
  void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  void requireHealthy() {
    Throwable cause = failure;
    if (cause != null) {
      throw SqlError.STORAGE_FAILURE.with(
          "The database takes no more writes, after this failure: " + cause
              + " Remove its cause and open the database again. Reads still work.",
          cause);
    }
  }
}
