package io.bennu.engine.disk;

import io.bennu.api.error.SqlError;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;

/** Loads RocksDB's native library, which is unpacked into the temporary folder. */
final class NativeCode {
  /** After this, RocksDB takes itself to be still loading, and would have each caller wait. */
  private static @Nullable UnsatisfiedLinkError refusal;

  private NativeCode() {}

  static synchronized void load() {
    Throwable failure = refusal;
    if (failure == null) {
      try {
        RocksDB.loadLibrary();
        return;
      } catch (UnsatisfiedLinkError e) {
        refusal = e;
        failure = e;
      } catch (RuntimeException e) {
        failure = e.getCause() == null ? e : e.getCause();
      }
    }
    throw SqlError.STORAGE_FAILURE.with(
        "Cannot load RocksDB's native library through the temporary folder "
            + System.getProperty("java.io.tmpdir") + " (" + failure.getMessage()
            + "). Start Java with -Djava.io.tmpdir=FOLDER, naming one that can be written and is not mounted noexec.",
        failure);
  }
}
