package io.bennu.api.guard;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a store tells its guard about the ids that one session sends. None of it is filtered. */
public interface GuardedCatalog {
  /** Learns of the changes that other processes have made, if any can. It may be a round trip. */
  void catchUp();

  /** Another number after each change of a table or an object. Cheap. */
  long changes();

  /**
   * The last schema of the table, or of the one that TRUNCATE put in its place: its name says which
   * schema's grants count. Null unless the id is a table's.
   */
  @Nullable
  TableSchema today(long tableId);

  /** The last schema of this {@link TableSchema#originId}, as the session's tenant sees it. */
  TableSchema ofOrigin(long originId);

  /** One version of a table, as the session's tenant sees it. Fails as stale if there is none. */
  TableSchema version(long tableId, int version);

  /** A column that the table has or had, in its true family. */
  @Nullable
  Column column(long tableId, int columnId);

  /** As the session's tenant sees it, or null if it does not. */
  @Nullable
  CatalogObject object(long id);

  /** Today's table whose identity column draws from this sequence, or null. */
  @Nullable
  TableSchema withIdentity(long sequenceId);

  /** Fails as stale unless each table and object is at that version today. */
  void requireCurrent(List<ObjectVersion> expected);
}
