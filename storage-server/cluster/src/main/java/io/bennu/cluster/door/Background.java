package io.bennu.cluster.door;

import io.bennu.api.error.SqlError;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** The threads of this package. They end when they are idle, and keep no process alive. */
final class Background {
  static final ExecutorService THREADS = Executors.newCachedThreadPool(Background::daemon);

  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Background::daemon);

  static {
    TIMER.setRemoveOnCancelPolicy(true);
    TIMER.setKeepAliveTime(1, TimeUnit.MINUTES);
    TIMER.allowCoreThreadTimeOut(true);
  }

  private Background() {}

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "bennu-door");
    thread.setDaemon(true);
    return thread;
  }

  static <T> CompletableFuture<T> start(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, THREADS);
  }

  static Future<?> after(Duration delay, Runnable work) {
    return TIMER.schedule(() -> THREADS.execute(work), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Each run has a thread of its own, so it may block, and overlap the next. */
  static Future<?> every(Duration pause, Runnable work) {
    long nanos = pause.toNanos();
    return TIMER.scheduleWithFixedDelay(
        () -> THREADS.execute(work), nanos, nanos, TimeUnit.NANOSECONDS);
  }

  /** Returns the work's result, or throws what it threw. */
  static <T> T await(Future<T> work, long nanos) throws TimeoutException {
    try {
      return work.get(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw interrupted(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
    }
  }

  static RuntimeException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return SqlError.CANCELLED.with("The wait for the cluster was interrupted.", cause);
  }
}
