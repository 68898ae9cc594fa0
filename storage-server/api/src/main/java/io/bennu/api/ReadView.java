package io.bennu.api;

import org.jspecify.annotations.Nullable;

/**
 * The versions that a read sees.
 *
 * @param snapshot the commits to see, or null for all those made when the read starts
 * @param before only versions with a smaller timestamp are seen
 */
public record ReadView(@Nullable Snapshot snapshot, long before) {
  /** The bound of an ordinary read. */
  public static final long UNBOUNDED = Long.MAX_VALUE;

  public static final ReadView LATEST = new ReadView(null, UNBOUNDED);
}
