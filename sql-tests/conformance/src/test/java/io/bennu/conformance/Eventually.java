package io.bennu.conformance;

import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Waits for what another thread or a server does in its own time. The test's timeout ends it. */
public final class Eventually {
  private Eventually() {}

  /** The first result that passes. */
  public static <T> T get(Callable<T> look, Predicate<T> passes) throws Exception {
    T result = look.call();
    while (!passes.test(result)) {
      Thread.sleep(5);
      result = look.call();
    }
    return result;
  }
}
