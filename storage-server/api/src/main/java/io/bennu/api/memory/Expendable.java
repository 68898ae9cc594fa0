package io.bennu.api.memory;

import java.lang.ref.SoftReference;
import java.util.function.Supplier;

/**
 * A session's cache, which the collector takes before the heap runs out. Such caches are bounded
 * one by one, but there may be thousands. One thread at a time.
 */
public final class Expendable<T> {
  private final Supplier<T> empty;
  private SoftReference<T> kept;

  public Expendable(Supplier<T> empty) {
    this.empty = empty;
    this.kept = new SoftReference<>(empty.get());
  }

  /** The cache, or an empty one if it was taken. Do not keep the result. */
  public T get() {
    T cache = kept.get();
    if (cache == null) {
      cache = empty.get();
      kept = new SoftReference<>(cache);
    }
    return cache;
  }
}
