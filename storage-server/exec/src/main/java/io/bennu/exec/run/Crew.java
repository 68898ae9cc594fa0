package io.bennu.exec.run;

import static io.bennu.exec.spill.Workspace.CORES;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Helpers from one pool that all run the same work, until they are dismissed. A helper is only had
 * while a core is free, and leaves between tasks when other queries need it. So nothing queues, and
 * with as many queries as cores each runs on its own thread alone.
 */
final class Crew {
  private static final Executor POOL = newPool();

  /** In all crews: the threads that called for help and work themselves, and the helpers. */
  private static final AtomicInteger LEADERS = new AtomicInteger();

  private static final AtomicInteger HELPERS = new AtomicInteger();

  /** It terminates when its last party leaves, and then lets nobody in. */
  private final Phaser present = new Phaser(1);

  private final AtomicInteger size = new AtomicInteger();

  /** Dropped on dismissal, so that a helper that starts late keeps no rows alive. */
  private volatile @Nullable Runnable work;

  Crew(Runnable work) {
    this.work = work;
  }

  private static Executor newPool() {
    AtomicInteger started = new AtomicInteger();
    ThreadPoolExecutor pool = new ThreadPoolExecutor(
        CORES - 1, CORES - 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), task -> {
          Thread thread = new Thread(task, "bennu-exec-" + started.incrementAndGet());
          thread.setDaemon(true);
          return thread;
        });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Runs the caller's own part of the work, for which it takes a core. Then it dismisses. */
  void lead(Runnable own) {
    LEADERS.incrementAndGet();
    try {
      own.run();
    } finally {
      LEADERS.decrementAndGet();
      dismiss();
    }
  }

  /** Whether so many more helpers would leave no thread waiting, and no other crew short. */
  boolean hasRoomFor(int more) {
    int leaders = Math.max(1, LEADERS.get());
    return leaders + HELPERS.get() + more <= CORES && (size.get() + more) * leaders < CORES;
  }

  /** False if there is no room. One thread at a time. */
  boolean recruit() {
    if (!hasRoomFor(1)) {
      return false;
    }
    POOL.execute(this::help);
    HELPERS.incrementAndGet();
    size.incrementAndGet();
    return true;
  }

  int size() {
    return size.get();
  }

  private void help() {
    boolean admitted = present.register() >= 0;
    try {
      Runnable current = work;
      if (admitted && current != null) {
        current.run();
      }
    } finally {
      size.decrementAndGet();
      HELPERS.decrementAndGet();
      if (admitted) {
        present.arriveAndDeregister();
      }
    }
  }

  /** Waits for the helpers that have started. No other will. Call it once. */
  void dismiss() {
    work = null;
    present.awaitAdvance(present.arriveAndDeregister());
  }
}
