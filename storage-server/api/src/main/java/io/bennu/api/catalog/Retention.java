package io.bennu.api.catalog;

import io.bennu.api.error.SqlError;
import java.time.Duration;

/**
 * How long data is kept. Replaced, deleted and expired versions all stay for {@code historyMillis}
 * after the commit or expiry that ended them, and after that a cell's newest {@code versions}.
 *
 * @param keepDeleted whether versions that a delete or an expiry hides count among those
 * @param ttlMillis how long after its last write a table's row, or a family's cell, expires
 */
public record Retention(long historyMillis, int versions, boolean keepDeleted, long ttlMillis) {
  /** A HISTORY or a TTL that never runs out. */
  public static final long FOREVER = Long.MAX_VALUE;

  public static final Retention DEFAULT = new Retention(Duration.ofHours(1).toMillis(), 1, false);

  public Retention {
    if (historyMillis < 0 || versions < 1) {
      throw SqlError.INVALID_SQL.with("VERSIONS must be at least 1, and HISTORY not negative.");
    } else if (ttlMillis < 1) {
      throw SqlError.INVALID_SQL.with("TTL must be positive. For no expiry, give TTL=FOREVER.");
    }
  }

  /** Without a TTL. */
  public Retention(long historyMillis, int versions, boolean keepDeleted) {
    this(historyMillis, versions, keepDeleted, FOREVER);
  }

  public boolean hasTtl() {
    return ttlMillis != FOREVER;
  }

  public Retention withTtl(long millis) {
    return new Retention(historyMillis, versions, keepDeleted, millis);
  }

  /** Keeps every version that either keeps. The TTL is this one's. */
  Retention widen(Retention other) {
    return new Retention(
        Math.max(historyMillis, other.historyMillis),
        Math.max(versions, other.versions),
        keepDeleted || other.keepDeleted,
        ttlMillis);
  }
}
