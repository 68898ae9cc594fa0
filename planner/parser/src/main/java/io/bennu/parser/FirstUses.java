package io.bennu.parser;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Has the first uses of Calcite's grammar, types and converter take turns. They load its classes,
 * whose static initializers refer to each other, so two threads could block each other in them.
 */
public final class FirstUses {
  private static final int IN_TURN = 1_000;

  private static final AtomicInteger COUNT = new AtomicInteger();

  private FirstUses() {}

  public static <T> T inTurn(Supplier<T> use) {
    return COUNT.get() < IN_TURN ? alone(use) : use.get();
  }

  private static synchronized <T> T alone(Supplier<T> use) {
    T result = use.get();
    COUNT.incrementAndGet();
    return result;
  }
}
