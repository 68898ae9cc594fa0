package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.vector.Batch;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cursor that holds on to something, such as a snapshot, until it is closed. */
final class ClosingCursor implements Cursor {
  private final Cursor rows;
  private @Nullable Runnable release;

  private ClosingCursor(Cursor rows, Runnable release) {
    this.rows = rows;
    this.release = release;
  }

  /** {@code release} runs once, also if the opening fails. */
  static Cursor of(Supplier<Cursor> opener, Runnable release) {
    try {
      return new ClosingCursor(opener.get(), release);
    } catch (RuntimeException | Error e) {
      release.run();
      throw e;
    }
  }

  /** Opens a cursor at the reading's snapshot, or at a new one if it has none. */
  static Cursor atSnapshot(Store store, Reading reading, Function<Reading, Cursor> opener) {
    if (reading.view().snapshot() != null) {
      return opener.apply(reading);
    }
    Snapshot snapshot = store.snapshot();
    return of(() -> opener.apply(reading.at(snapshot)), snapshot::close);
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = rows.next();
    if (batch == null) {
      release();
    }
    return batch;
  }

  @Override
  public void close() {
    try {
      rows.close();
    } finally {
      release();
    }
  }

  private void release() {
    Runnable once = release;
    release = null;
    if (once != null) {
      once.run();
    }
  }
}
