package io.bennu.engine.shared;

import io.bennu.api.error.BennuException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Does in the background what a cluster that was out of reach could not be told. */
public record BackgroundRetries(BooleanSupplier closed) {
  private static final long PAUSE_MILLIS = 500;

  /** Goes on until the step says that it is done, or the database is closed. */
  public void later(BooleanSupplier step) {
    CompletableFuture.delayedExecutor(
            PAUSE_MILLIS, TimeUnit.MILLISECONDS, BackgroundRetries::onOwnThread)
        .execute(() -> {
          if (!closed.getAsBoolean()) {
            nowOrLater(step);
          }
        });
  }

  public void nowOrLater(BooleanSupplier step) {
    try {
      if (step.getAsBoolean()) {
        return;
      }
    } catch (BennuException ignored) {
      // If it never gets through, the process is given up for dead, which has the same effect.
    }
    later(step);
  }

  /** A step may wait for the cluster for long. */
  private static void onOwnThread(Runnable step) {
    Thread thread = new Thread(step, "bennu-retry");
    thread.setDaemon(true);
    thread.start();
  }
}
