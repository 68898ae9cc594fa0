package io.bennu.api;

import io.bennu.api.vector.Batch;
import java.util.List;

/**
 * Writes that take effect together. A later write, or a later row in one write, overrides an
 * earlier one.
 *
 * @param timestamp the time to stamp the versions with, or {@link #CLOCK}
 */
public record Commit(List<Write> writes, long timestamp) {
  /** Stands for the store's own clock. */
  public static final long CLOCK = -1;

  /** The most that the values of one commit may take, by {@link Batch#byteSize}. */
  public static final int MAX_BYTES = 1 << 30;
}
