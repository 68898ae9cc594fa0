package io.bennu.cluster.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Makes calls to several regions at once. The threads mostly wait, so they outnumber the cores. */
public final class FanOut {
  private static final int MAX_THREADS = 128;
  private static final int MAX_WIDTH = 32;
  private static final int IDLE_SECONDS = 30;

  /** When all of its threads are busy, the caller does the work. */
  public static final Executor THREADS = new ThreadPoolExecutor(
      0,
      MAX_THREADS,
      IDLE_SECONDS,
      TimeUnit.SECONDS,
      new SynchronousQueue<>(),
      work -> {
        Thread thread = new Thread(work, "bennu-regions");
        thread.setDaemon(true);
        return thread;
      },
      new ThreadPoolExecutor.CallerRunsPolicy());

  private FanOut() {}

  /** Returns once none is running. After a failure, which it throws, no further one starts. */
  public static void run(List<Runnable> steps) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable work = () -> {
      try {
        for (int step; failure.get() == null && (step = next.getAndIncrement()) < steps.size(); ) {
          steps.get(step).run();
        }
      } catch (RuntimeException | Error e) {
        failure.compareAndSet(null, e);
      }
    };
    List<CompletableFuture<Void>> helpers = new ArrayList<>();
    while (helpers.size() + 1 < Math.min(steps.size(), MAX_WIDTH)) {
      helpers.add(CompletableFuture.runAsync(work, THREADS));
    }
    work.run();
    helpers.forEach(CompletableFuture::join);
    if (failure.get() instanceof Error error) {
      throw error;
    } else if (failure.get() instanceof RuntimeException exception) {
      throw exception;
    }
  }
}
