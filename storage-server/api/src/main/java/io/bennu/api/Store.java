package io.bennu.api;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One session with a database. One thread at a time, except for {@link #cancel} and {@link #close}.
 * Several cursors may be open at once. Every method reports failure as a {@link BennuException}.
 */
public interface Store extends AutoCloseable {
  /**
   * Equal for sessions of the same database and different otherwise, also for one that was deleted
   * and made again at the same address. Sessions with equal ids may share plans.
   */
  String databaseId();

  /** The table as a read with this {@link ReadView#before} bound sees it. */
  Optional<TableSchema> table(TableName name, long before);

  /** Every table that a read with this bound sees, ordered by name. */
  List<TableSchema> tables(long before);

  /** About how many rows the table holds now. */
  long estimateRows(long tableId);

  /**
   * Changes the catalog or maintains a table, durably.
   *
   * @param timestamp the time to stamp a change with, or {@link Commit#CLOCK}
   */
  void define(Ddl ddl, long timestamp);

  /**
   * Readies a plan that {@link Plan#portable is portable} to run many times. Makes no round trip
   * and holds nothing that needs closing. The result belongs to this session.
   */
  PreparedPlan prepare(Plan plan);

  /** Fixes a state of the database for several reads, or for a read and the write it leads to. */
  Snapshot snapshot();

  /**
   * Applies all of the writes or none, and returns once they are as durable as their tables ask.
   *
   * @return the timestamp of the new versions
   * @throws BennuException {@link SqlError#CONFLICT}, {@link SqlError#DUPLICATE_KEY},
   *     {@link SqlError#STALE_SCHEMA} if a table has changed under its write, or a fault in the
   *     values
   */
  long commit(Commit commit);

  /**
   * Makes other sessions' commits to the table wait until {@link #unlockTable}, so that a statement
   * that keeps losing conflicts can finish. A session holds one such lock at most.
   */
  void lockTable(long tableId);

  /** Releases the session's table lock, if it has one. */
  void unlockTable();

  /** Checks that the database answers within the timeout. */
  void ping(Duration timeout);

  /**
   * Makes the {@link PreparedPlan#open} or {@link Cursor#next} call that is running fail with
   * {@link SqlError#CANCELLED}. Later calls are not affected. Any thread may call it.
   */
  void cancel();

  /** Stops running work and releases cursors, snapshots and the lock. Safe to call twice. */
  @Override
  void close();
}
