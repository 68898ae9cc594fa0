package io.bennu.rpc.client;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Runs an action, on a thread of its own, unless it is stopped in time. It bounds a whole exchange,
 * where a socket's timeout bounds one read and makes every later read cost two more system calls.
 */
final class Alarm {
  private final CompletableFuture<Boolean> due = new CompletableFuture<>();

  /** A delay of zero never ends. */
  @SuppressWarnings("FutureReturnValueIgnored") // Starting the action's thread has no result.
  Alarm(Duration delay, Runnable action) {
    if (!delay.isZero()) {
      due.completeOnTimeout(true, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS)
          .thenAccept(rang -> {
            if (rang) {
              Thread thread = new Thread(action, "bennu-alarm");
              thread.setDaemon(true);
              thread.start();
            }
          });
    }
  }

  /** Returns whether it had rung. Safe to call twice. */
  boolean stop() {
    due.complete(false);
    return due.join();
  }
}
