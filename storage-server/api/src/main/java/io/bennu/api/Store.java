package io.bennu.api;

import io.bennu.api.activity.Activity;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One session with a database. One thread at a time, except for {@link #cancel} and {@link #close}.
 * Several cursors may be open at once. Every method reports failure as a {@link BennuException}.
 *
 * <p>A tenant's session sees the global objects and its own. It sees each multi-tenant table and
 * index without the first key part, which the store adds to its scans and writes. It cannot change
 * a global object.
 */
public interface Store extends AutoCloseable {
  /**
   * Equal for sessions of the same database and different otherwise, also for one that was deleted
   * and made again at the same address.
   */
  String databaseId();

  /**
   * Stands for the session's user and tenant, which decide what it is shown of the catalog.
   * Sessions of one database may share plans if theirs are equal. It is the user's name, if any,
   * and then a colon and the tenant, if any.
   */
  default String viewpoint() {
    return "";
  }

  /** Whether each call is a round trip, so that its answer is worth keeping for a moment. */
  default boolean isRemote() {
    return false;
  }

  /** The table as a read with this {@link ReadView#before} bound sees it. */
  Optional<TableSchema> table(TableName name, long before);

  /** The newest schema dated below the bound that had the name, even if its table was dropped. */
  Optional<TableSchema> lastNamed(TableName name, long before);

  /** Every table that a read with this bound sees, ordered by name. */
  default List<TableSchema> tables(long before) {
    return tables(before, NameSearch.ALL);
  }

  /** Those of them whose names match. */
  List<TableSchema> tables(long before, NameSearch search);

  /** The object as it is today. */
  Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name);

  /** Every object of a kind, ordered by name, with the global ones that a tenant's own hide. */
  default List<CatalogObject> objects(CatalogObject.Kind kind) {
    return objects(kind, NameSearch.ALL);
  }

  /**
   * Those of them whose names match, and the indexes of each table that has such a name or view.
   */
  List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search);

  /** For a session without a tenant, all tenants' own objects, by tenant and name. Else none. */
  List<CatalogObject> tenantObjects(CatalogObject.Kind kind);

  /** The indexes of a table and of its views, in any state, oldest first. */
  List<Index> indexes(long tableId);

  /** What is known of a table or of an index's storage. A tenant learns only of its own rows. */
  TableStatistics statistics(long tableId);

  /**
   * Draws values from a {@link Sequence} or a {@link Generator.Identity}, and returns the first.
   * The others follow it by the increment. A sequence that cycles gives one at a time.
   *
   * @throws BennuException {@link SqlError#SEQUENCE_EXHAUSTED} if fewer are left,
   *     {@link SqlError#STALE_SCHEMA} if it was dropped
   */
  long nextValues(long sequenceId, long count);

  /** About how many rows the table holds now. */
  long estimateRows(long tableId);

  /**
   * Changes the catalog or maintains a table, durably.
   *
   * @param timestamp the time to stamp a change with, or {@link Commit#CLOCK}
   * @return how many rows a FLASHBACK changed; 0 for any other statement
   */
  long define(Ddl ddl, long timestamp);

  /** Does what is not a plan, a commit or DDL, in one round trip. {@link #cancel} stops it. */
  AdminReply administer(AdminRequest request);

  /**
   * Readies a plan that {@link Plan#portable is portable} to run many times. Makes no round trip
   * and holds nothing that needs closing. The result belongs to this session.
   */
  PreparedPlan prepare(Plan plan);

  /** Likewise for a statement that reads and then writes, which then takes one round trip. */
  default PreparedChange prepare(Change change) {
    return new ChangeRunner(this, change);
  }

  /** Starts a get or a scan of cells, in one round trip. Close the cursor. */
  Cursor readCells(CellScan scan, ReadView view);

  /**
   * Applies mutations to a raw table, in order, as one commit that never conflicts. Otherwise like
   * {@link #commit}.
   *
   * @throws BennuException {@link SqlError#UNKNOWN_FAMILY}, or {@link SqlError#NOT_WRITABLE} if the
   *     table is not raw
   */
  Mutated mutate(TableName table, List<RowMutation> rows);

  /** Fixes a state of the database for several reads, or for a read and the write it leads to. */
  Snapshot snapshot();

  /** A snapshot that remembers the key ranges read under it, for {@link Commit#reads}. */
  Snapshot serializableSnapshot();

  /** Fails if a commit of these writes would now break a constraint. Writes nothing. */
  void check(List<Write> writes);

  /**
   * Applies all of the writes or none, and returns once they are as durable as their tables ask.
   * After a success, the snapshots that it names may only be closed, and the table lock is
   * released.
   *
   * @return the timestamp of the new versions
   * @throws BennuException {@link SqlError#CONFLICT}, {@link SqlError#DUPLICATE_KEY},
   *     {@link SqlError#STALE_SCHEMA} if a table has changed under its write, or a fault in the
   *     values
   */
  long commit(Commit commit);

  /** Starts a commit whose writes need not fit in memory. Close it. */
  Staging stage();

  /**
   * The timestamp of this session's last commit, however it was made; empty before the first. Once
   * this returns, the clock gives no other commit that timestamp.
   */
  OptionalLong lastCommitTimestamp();

  /**
   * Makes other sessions' commits to the table wait until {@link #unlockTable} or this session's
   * next successful commit, so that a statement that keeps losing conflicts can finish. A session
   * holds one such lock at most, and loses it if its commit must wait for another's. A tenant locks
   * only its own rows of a multi-tenant table. Its reads meanwhile may see commits that are not yet
   * durable; either call returns only once they are.
   */
  void lockTable(long tableId);

  /** Releases the session's table lock, if it has one. */
  void unlockTable();

  /** Where to say what the session is doing. Always the same object, and no round trip. */
  default Activity activity() {
    return Activity.NONE;
  }

  /** Checks that the database answers within the timeout. */
  void ping(Duration timeout);

  /**
   * Makes the {@link PreparedPlan#open}, {@link Cursor#next} or {@link #define} call that is
   * running fail with {@link SqlError#CANCELLED}, and likewise a {@link #commit} or
   * {@link #lockTable} that is waiting for a table's lock. Later calls are not affected. Any thread
   * may call it.
   */
  void cancel();

  /** Stops running work and releases cursors, snapshots and the lock. Safe to call twice. */
  @Override
  void close();
}
