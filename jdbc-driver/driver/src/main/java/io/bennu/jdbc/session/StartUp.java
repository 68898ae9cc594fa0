package io.bennu.jdbc.session;

import io.bennu.planner.Planner;
import java.util.concurrent.atomic.AtomicBoolean;

/** Loads what a first statement needs on a thread of its own, while the caller opens its store. */
public final class StartUp implements Runnable {
  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  private final boolean embedded;

  private StartUp(boolean embedded) {
    this.embedded = embedded;
  }

  /**
   * Returns at once. Only the first call in a process does anything, and none for a URL whose
   * statements are planned elsewhere.
   *
   * @param address the URL after {@code jdbc:bennu:}
   */
  public static void begin(String address) {
    boolean embedded = address.startsWith("mem:") || address.startsWith("file:");
    if ((embedded || address.startsWith("//") || address.startsWith("hbase"))
        && !BEGUN.getAndSet(true)) {
      Thread thread = new Thread(new StartUp(embedded), "bennu-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  public void run() {
    if (embedded) {
      SharedPlans.open(); // The engine is about to need the same classes for its own caches.
    }
    Planner.warmUp();
    SharedPlans.open();
  }
}
