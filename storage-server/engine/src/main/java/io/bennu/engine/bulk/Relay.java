package io.bennu.engine.bulk;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs steps in order on a thread of its own, while its one caller prepares the next. */
public final class Relay implements AutoCloseable {
  private record Queued(CompletableFuture<Void> done, long bytes) {}

  private final long maxBytes;
  private final ExecutorService thread = Executors.newSingleThreadExecutor(Relay::daemon);
  private final Deque<Queued> queue = new ArrayDeque<>();
  private long queuedBytes;
  private volatile boolean closed;

  /** With no bytes to hold, the steps run on the caller's thread. */
  public Relay(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  private static Thread daemon(Runnable work) {
    Thread daemon = new Thread(work, "bennu-large-commit");
    daemon.setDaemon(true);
    return daemon;
  }

  /** May throw what an earlier step threw. No step runs after one that failed. */
  public void run(long bytes, Runnable step) {
    if (maxBytes == 0) {
      step.run();
      return;
    }
    while (!queue.isEmpty() && queuedBytes + bytes > maxBytes) {
      awaitFirst();
    }
    CompletableFuture<Void> before =
        queue.isEmpty() ? CompletableFuture.completedFuture(null) : queue.getLast().done;
    queue.add(new Queued(before.thenRunAsync(() -> runUnlessClosed(step), thread), bytes));
    queuedBytes += bytes;
  }

  private void runUnlessClosed(Runnable step) {
    if (!closed) {
      step.run();
    }
  }

  public void awaitAll() {
    while (!queue.isEmpty()) {
      awaitFirst();
    }
  }

  private void awaitFirst() {
    try {
      queue.getFirst().done.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    queuedBytes -= queue.removeFirst().bytes;
  }

  /** Returns once no step is running. */
  @Override
  public void close() {
    closed = true;
    if (!queue.isEmpty()) {
      queue.getLast().done.exceptionally(failure -> null).join();
    }
    thread.shutdown();
  }
}
