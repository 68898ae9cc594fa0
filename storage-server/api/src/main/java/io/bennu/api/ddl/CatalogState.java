package io.bennu.api.ddl;

import io.bennu.api.access.Accounts;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.mapping.ForeignSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Today's catalog. It must not change while the rules read it. */
public interface CatalogState {
  Optional<TableSchema> table(TableName name);

  /** By {@link TableSchema#originId}. */
  Optional<TableSchema> table(long originId);

  List<TableSchema> tablesIn(String schema);

  /**
   * Of the tables that had this name when they were dropped or truncated, and those that the table
   * with this name has replaced, the last to go. Its rows may be gone.
   */
  Optional<DroppedTable> lastDropped(TableName name);

  ObjectDirectory objects();

  Accounts accounts();

  /** Null unless there are tables beside the database that a view can map. */
  default @Nullable ForeignSource foreign() {
    return null;
  }
}
