package io.bennu.engine.disk;

import io.bennu.api.error.SqlError;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;

/** Loads RocksDB's native library, which is unpacked into the temporary folder. */
final class NativeCode {
  /** After a refusal, RocksDB takes itself to be still loading, and would have each caller wait. */
  private static @Nullable String refusal;

  private NativeCode() {}

  static synchronized void load() {
    if (refusal != null) {
      throw SqlError.STORAGE_FAILURE.with(refusal);
    }
    try {
      RocksDB.loadLibrary();
    } catch (UnsatisfiedLinkError e) {
      refusal = advice(e);
      throw SqlError.STORAGE_FAILURE.with(refusal, e);
    } catch (RuntimeException e) {
      throw SqlError.STORAGE_FAILURE.with(advice(e.getCause() == null ? e : e.getCause()), e);
    }
  }

  private static String advice(Throwable failure) {
    return "Cannot load RocksDB's native library through the temporary folder "
        + System.getProperty("java.io.tmpdir") + " (" + failure.getMessage()
        + "). Start Java with -Djava.io.tmpdir=FOLDER, naming one that can be written and is not mounted noexec.";
  }
}
