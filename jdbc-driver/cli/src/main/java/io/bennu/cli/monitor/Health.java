package io.bennu.cli.monitor;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.engine.EngineMonitor;
import java.util.Optional;

/** Whether the database can serve. */
final class Health {
  private Health() {}

  /** In words that anyone may read: the refusal itself names the folder. */
  static Optional<String> trouble(EngineMonitor engine) {
    try {
      engine.requireWritable();
      return Optional.empty();
    } catch (BennuException e) {
      return Optional.of(
          e.error() == SqlError.DISK_FULL ? "The disk is full." : "The log cannot be written.");
    }
  }
}
