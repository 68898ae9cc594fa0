package io.bennu.jdbc.session;

import io.bennu.planner.Planner;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.atomic.AtomicBoolean;

/** Loads what a first statement needs on a thread of its own, while the caller opens its store. */
public final class StartUp implements Runnable {
  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  private StartUp() {}

  /** Returns at once. Only the first call in a process does anything. */
  public static void begin() {
    if (!BEGUN.getAndSet(true)) {
      Thread thread = new Thread(new StartUp(), "bennu-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  public void run() {
    try {
      MethodHandles.lookup().ensureInitialized(PlanCache.class);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    Planner.warmUp();
  }
}
