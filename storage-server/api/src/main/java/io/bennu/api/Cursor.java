package io.bennu.api;

import io.bennu.api.vector.Batch;
import org.jspecify.annotations.Nullable;

/** A stream of batches. One thread at a time. */
public interface Cursor extends AutoCloseable {
  /**
   * Returns at least one row, or null at the end and ever after. The batch and its vectors may be
   * overwritten by the next call to this method, so copy what you keep. After a failure only
   * {@link #close} may be called.
   */
  @Nullable
  Batch next();

  /** Stops the work and releases what it holds. Safe to call twice. */
  @Override
  void close();
}
