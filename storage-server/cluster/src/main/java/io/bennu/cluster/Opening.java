package io.bennu.cluster;

import io.bennu.api.error.SqlError;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something slow to open, which the first thread that asks for it opens while the others wait.
 * After a failure the next one tries again.
 */
public final class Opening<T> implements Supplier<T>, AutoCloseable {
  private final Supplier<T> opener;
  private final Consumer<T> closer;
  private final Supplier<RuntimeException> refusal;
  private final Lock lock = new ReentrantLock();
  private final AtomicReference<@Nullable T> opened = new AtomicReference<>();
  private volatile boolean closed;

  /** @param refusal what to throw once it is closed */
  public Opening(Supplier<T> opener, Consumer<T> closer, Supplier<RuntimeException> refusal) {
    this.opener = opener;
    this.closer = closer;
    this.refusal = refusal;
  }

  @Override
  public T get() {
    T known = opened.get();
    if (known == null) {
      known = open();
    }
    if (closed) {
      close();
      throw refusal.get();
    }
    return known;
  }

  private T open() {
    try {
      lock.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlError.CANCELLED.with("The wait for the cluster was interrupted.", e);
    }
    try {
      T known = opened.get();
      if (closed) {
        throw refusal.get();
      } else if (known == null) {
        known = opener.get();
        opened.set(known);
      }
      return known;
    } finally {
      lock.unlock();
    }
  }

  /** It does not wait for a thread that is opening, which then closes what it has opened. */
  @Override
  public void close() {
    closed = true;
    T known = opened.getAndSet(null);
    if (known != null) {
      closer.accept(known);
    }
  }
}
