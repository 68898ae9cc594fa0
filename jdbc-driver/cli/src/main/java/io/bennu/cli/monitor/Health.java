package io.bennu.cli.monitor;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.EngineMonitor;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Whether the database can serve. Any thread may ask. */
final class Health {
  private static final long PATIENCE_SECONDS = 3;
  private static final Optional<String> SILENT = Optional.of("The cluster does not answer.");

  private final EngineMonitor engine;
  private final boolean onCluster;
  private @Nullable CompletableFuture<Optional<String>> probe;

  Health(EngineMonitor engine, boolean onCluster) {
    this.engine = engine;
    this.onCluster = onCluster;
  }

  /** In words that anyone may read: the refusal itself names the folder or the cluster. */
  Optional<String> trouble() {
    return onCluster
        ? probe()
            .copy()
            .completeOnTimeout(SILENT, PATIENCE_SECONDS, TimeUnit.SECONDS)
            .join()
        : ofFolder();
  }

  private Optional<String> ofFolder() {
    try {
      engine.requireWritable();
      return Optional.empty();
    } catch (BennuException e) {
      return Optional.of(
          e.error() == SqlError.DISK_FULL ? "The disk is full." : "The log cannot be written.");
    }
  }

  /** One at a time, since a call to a cluster that is down takes long to fail. */
  private synchronized CompletableFuture<Optional<String>> probe() {
    if (probe == null || probe.isDone()) {
      probe = CompletableFuture.supplyAsync(this::ofCluster, work -> {
        Thread thread = new Thread(work, "bennu-health");
        thread.setDaemon(true);
        thread.start();
      });
    }
    return probe;
  }

  private Optional<String> ofCluster() {
    try {
      engine.catchUp();
      return Optional.empty();
    } catch (BennuException e) {
      return e.error() == SqlError.LOGIN_FAILED
          ? Optional.of(
              "The cluster no longer accepts this server's log-in. Restart it with an admin's.")
          : SILENT;
    }
  }
}
