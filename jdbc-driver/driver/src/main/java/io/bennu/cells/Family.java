package io.bennu.cells;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A column family and its retention. Each method returns a changed copy.
 *
 * @param history how long a replaced or deleted version is kept; null for the default, an hour
 * @param versions how many of a cell's newest versions are kept after that
 * @param keepsDeleted whether deleted versions count among those
 * @param ttl how long after its timestamp, in epoch milliseconds, a cell expires; null for never
 */
public record Family(
    String name,
    @Nullable Duration history,
    int versions,
    boolean keepsDeleted,
    @Nullable Duration ttl) {
  /** One version of each cell, which never expires. The name's case counts. */
  public static Family named(String name) {
    return new Family(name, null, 1, false, null);
  }

  public Family history(Duration kept) {
    return new Family(name, kept, versions, keepsDeleted, ttl);
  }

  public Family versions(int count) {
    return new Family(name, history, count, keepsDeleted, ttl);
  }

  public Family keepDeleted() {
    return new Family(name, history, versions, true, ttl);
  }

  public Family ttl(Duration life) {
    return new Family(name, history, versions, keepsDeleted, life);
  }
}
