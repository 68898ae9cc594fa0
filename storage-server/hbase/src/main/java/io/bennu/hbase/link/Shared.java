package io.bennu.hbase.link;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * One open value for each key, for as long as somebody holds it and a while longer. It is closed in
 * the background, as that may wait for a cluster. Any thread may call it.
 */
public final class Shared<K, V extends AutoCloseable> {
  /** Its threads do not keep the JVM alive, and libraries that they start find their classes. */
  public static final Executor BACKGROUND = Executors.newCachedThreadPool(task -> {
    Thread thread = new Thread(task, "bennu-hbase");
    thread.setDaemon(true);
    thread.setContextClassLoader(Shared.class.getClassLoader());
    return thread;
  });

  private static final System.Logger LOG = System.getLogger(Shared.class.getName());

  private final Map<K, Entry> entries = new HashMap<>();
  private final Duration linger;

  private final class Entry {
    final K key;
    final CompletableFuture<V> value = new CompletableFuture<>();
    int holders;
    long timesHeld;

    Entry(K key) {
      this.key = key;
    }
  }

  /** A hold on a value. Safe to close twice. */
  public final class Hold implements AutoCloseable {
    private final Entry entry;
    private final AtomicBoolean released = new AtomicBoolean();

    private Hold(Entry entry) {
      this.entry = entry;
    }

    public V value() {
      return entry.value.join();
    }

    @Override
    public void close() {
      if (!released.getAndSet(true)) {
        release(entry);
      }
    }
  }

  public Shared(Duration linger) {
    this.linger = linger;
  }

  /** Those who ask while the value is being opened share the outcome. A failure is not kept. */
  public Hold hold(K key, Supplier<V> opener) {
    Entry entry;
    boolean first;
    synchronized (this) {
      entry = entries.computeIfAbsent(key, Entry::new);
      entry.holders++;
      first = entry.timesHeld++ == 0;
    }
    if (first) {
      try {
        entry.value.complete(opener.get());
      } catch (RuntimeException | Error e) {
        synchronized (this) {
          entries.remove(key);
        }
        entry.value.completeExceptionally(e);
      }
    }
    await(entry.value);
    return new Hold(entry);
  }

  /** Waits for a result, and throws a failure as it was thrown. */
  public static <T> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException unchecked ? unchecked : e;
    }
  }

  private synchronized void release(Entry entry) {
    if (--entry.holders > 0) {
      return;
    }
    long timesHeld = entry.timesHeld;
    if (linger.isZero()) {
      entries.remove(entry.key);
      BACKGROUND.execute(() -> close(entry));
    } else {
      CompletableFuture.delayedExecutor(linger.toMillis(), TimeUnit.MILLISECONDS, BACKGROUND)
          .execute(() -> closeIfUnused(entry, timesHeld));
    }
  }

  private void closeIfUnused(Entry entry, long timesHeld) {
    synchronized (this) {
      if (entry.timesHeld != timesHeld || !entries.remove(entry.key, entry)) {
        return;
      }
    }
    close(entry);
  }

  private void close(Entry entry) {
    try {
      entry.value.join().close();
    } catch (Exception e) {
      LOG.log(System.Logger.Level.DEBUG, "Cannot close " + entry.key, e);
    }
  }
}
