package io.bennu.api.catalog;

import io.bennu.api.error.SqlError;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table's settings.
 *
 * @param saltBuckets 0 for an unsalted table
 * @param forceLog whether a commit waits for the disk, or only for the operating system
 * @param retention its TTL is that of whole rows; the rest holds for every family without its own
 * @param multiTenant whether the first key part says whose row it is
 * @param tuning options that were accepted and change nothing, by name, kept to be shown
 * @param familyRetention by name, for the families whose retention is not simply the table's
 * @param raw whether the table was made through the cell API, or holds the cells of one that was
 */
public record TableOptions(
    int saltBuckets,
    String defaultFamily,
    boolean forceLog,
    Retention retention,
    boolean multiTenant,
    boolean immutable,
    boolean transactional,
    Map<String, String> tuning,
    Map<String, Retention> familyRetention,
    boolean raw) {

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
    Map<String, Retention> own = new TreeMap<>(familyRetention);
    own.values().removeIf(retention.withTtl(Retention.FOREVER)::equals);
    familyRetention = Collections.unmodifiableMap(own);
  }

  /** For a SQL table whose families all have its retention. */
  public TableOptions(
      int saltBuckets,
      String defaultFamily,
      boolean forceLog,
      Retention retention,
      boolean multiTenant,
      boolean immutable,
      boolean transactional,
      Map<String, String> tuning) {
    this(
        saltBuckets,
        defaultFamily,
        forceLog,
        retention,
        multiTenant,
        immutable,
        transactional,
        tuning,
        Map.of(),
        false);
  }

  /** With every other option off. */
  public TableOptions(
      int saltBuckets, String defaultFamily, boolean forceLog, Retention retention) {
    this(saltBuckets, defaultFamily, forceLog, retention, false, false, false, Map.of());
  }

  /** What holds for a family's cells. Its TTL is the family's own, never the table's. */
  public Retention retention(String family) {
    Retention own = familyRetention.get(family);
    return own != null ? own : retention.withTtl(Retention.FOREVER);
  }

  /** What the table or any of its families keeps. It holds for the marker and for deletes. */
  public Retention widestRetention() {
    return familyRetention.values().stream().reduce(retention, Retention::widen);
  }

  public TableOptions withRetention(Retention ofTable, Map<String, Retention> ofFamilies) {
    return new TableOptions(
        saltBuckets,
        defaultFamily,
        forceLog,
        ofTable,
        multiTenant,
        immutable,
        transactional,
        tuning,
        ofFamilies,
        raw);
  }

  /** Without the retention of any other family. */
  public TableOptions forFamilies(Collection<String> families) {
    Map<String, Retention> kept = new TreeMap<>(familyRetention);
    kept.keySet().retainAll(families);
    return withRetention(retention, kept);
  }

  public TableOptions withRaw(boolean value) {
    return new TableOptions(
        saltBuckets,
        defaultFamily,
        forceLog,
        retention,
        multiTenant,
        immutable,
        transactional,
        tuning,
        familyRetention,
        value);
  }

  /**
   * The retention of a table that holds each of a family's undeclared cells as a row. A raw table
   * has no rows but its cells, so its TTL holds for each family that has none.
   */
  public Retention companionRetention(String family) {
    Retention own = retention(family);
    return raw && !own.hasTtl() ? own.withTtl(retention.ttlMillis()) : own;
  }
}
