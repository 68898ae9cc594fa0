package io.bennu.api;

import io.bennu.api.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes that take effect together. A later write, or a later row in one write, overrides an
 * earlier one.
 *
 * @param timestamp the time to stamp the versions with, or {@link #CLOCK}
 * @param reads an open {@link Store#serializableSnapshot}: the commit conflicts if anything in the
 *     ranges read under it was written after it
 */
public record Commit(
    List<Write> writes, long timestamp, @Nullable Snapshot reads) {
  /** Stands for the store's own clock. */
  public static final long CLOCK = -1;

  /**
   * The most that the values of one request, or of a commit in memory, may take, by
   * {@link Batch#byteSize}.
   */
  public static final int MAX_BYTES = 1 << 30;

  /** With no ranges to check. */
  public Commit(List<Write> writes, long timestamp) {
    this(writes, timestamp, null);
  }
}
