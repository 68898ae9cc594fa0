package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one DDL statement changes. The store dates the schemas when it applies them. An index brings
 * its storage along: a new table, a new version of one, or, if it is removed, a drop.
 *
 * @param altered the next version of each table that stays
 * @param toFill those of the stored indexes that must first be filled from their table's rows
 * @param toValidate one of the altered schemas, if the rows must first be shown to satisfy it
 * @param revival if one of the altered schemas is that of a dropped table, which comes back
 * @param touched the {@link TableSchema#originId} of each table that changes, or whose views do
 * @param lastId the greatest id that is now taken
 */
public record CatalogEdit(
    List<NewTable> created,
    List<TableSchema> altered,
    List<TableSchema> dropped,
    List<CatalogObject> stored,
    List<CatalogObject> removed,
    List<ColumnClaim> claims,
    List<Index> toFill,
    @Nullable TableSchema toValidate,
    @Nullable Revival revival,
    Set<Long> touched,
    long lastId) {
  /**
   * An empty table.
   *
   * @param keepSplits whether it is split like the table of the same origin that it replaces
   */
  public record NewTable(TableSchema schema, List<List<Object>> splitPoints, boolean keepSplits) {}

  /**
   * A table that FLASHBACK brings back. It takes the place of the edit's dropped table, if any.
   *
   * @param copiedCounters for each new identity counter, the one whose position it starts from
   */
  public record Revival(long tableId, Map<Long, Long> copiedCounters) {}

  public boolean isEmpty() {
    return touched.isEmpty() && stored.isEmpty() && removed.isEmpty();
  }

  /** Whether a table's rows must be read before the edit is applied. */
  public boolean needsRows() {
    return !toFill.isEmpty() || toValidate != null;
  }
}
