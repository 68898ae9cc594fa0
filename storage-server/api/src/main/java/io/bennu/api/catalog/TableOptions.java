package io.bennu.api.catalog;

import io.bennu.api.error.SqlError;
import java.util.Map;

/**
 * A table's settings.
 *
 * @param saltBuckets 0 for an unsalted table
 * @param forceLog whether a commit waits for the disk, or only for the operating system
 * @param multiTenant whether the first key part says whose row it is
 * @param tuning options that were accepted and change nothing, by name, kept to be shown
 */
public record TableOptions(
    int saltBuckets,
    String defaultFamily,
    boolean forceLog,
    Retention retention,
    boolean multiTenant,
    boolean immutable,
    boolean transactional,
    Map<String, String> tuning) {
  public static final TableOptions DEFAULT = new TableOptions(0, "0", true, Retention.DEFAULT);

  private static final int MAX_SALT_BUCKETS = 256;

  public TableOptions {
    if (saltBuckets < 0 || saltBuckets > MAX_SALT_BUCKETS) {
      throw SqlError.INVALID_SQL.with(
          "SALT_BUCKETS is " + saltBuckets + ". It must be from 0 to " + MAX_SALT_BUCKETS + ".");
    }
    if (defaultFamily.isEmpty()) {
      throw SqlError.INVALID_SQL.with("DEFAULT_COLUMN_FAMILY is empty. Give it a name.");
    }
  }

  /** With every other option off. */
  public TableOptions(
      int saltBuckets, String defaultFamily, boolean forceLog, Retention retention) {
    this(saltBuckets, defaultFamily, forceLog, retention, false, false, false, Map.of());
  }
}
