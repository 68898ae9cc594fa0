package io.bennu.api.catalog;

import io.bennu.api.error.SqlError;
import java.time.Duration;

/**
 * How long replaced and deleted versions are kept: all of them for {@code historyMillis} after the
 * commit that replaced them, and after that a cell's newest {@code versions}.
 *
 * @param keepDeleted whether versions that a delete hides count among those
 */
public record Retention(long historyMillis, int versions, boolean keepDeleted) {
  public static final Retention DEFAULT = new Retention(Duration.ofHours(1).toMillis(), 1, false);

  public Retention {
    if (historyMillis < 0 || versions < 1) {
      throw SqlError.INVALID_SQL.with("VERSIONS must be at least 1, and HISTORY not negative.");
    }
  }
}
