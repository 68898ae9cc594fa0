package io.bennu.engine.shared;

import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Commits;
import io.bennu.engine.disk.Edits;
import java.util.function.BooleanSupplier;

/**
 * Where a database lies that many processes have open. An engine on it keeps no rows, and its
 * catalog is a copy. Any thread may call it.
 */
public interface Cluster {
  String databaseId();

  /** Brings {@link #published}, {@link #millis} and the catalog up to date, in one round trip. */
  void catchUp();

  /** The newest commit that this process has heard of. Its catalog is at least as new. */
  long published();

  /** The cluster's clock, as last heard. */
  long millis();

  /** Waits for the commits in flight that a read with this bound would see, and catches up. */
  void settle(long before);

  /** It makes no call before it is read. */
  SharedRows rows(long tableId);

  Commits commits();

  /** Makes the regions of a table that a copy has yet to put in the catalog. */
  UnlistedRows fill(Table unlisted);

  /**
   * Keeps other threads and processes from changing the catalog until this thread runs the result,
   * and catches up. Its holder may ask again, and must not wait for a table's lock.
   */
  Runnable lockCatalog(BooleanSupplier cancelled);

  /** Stores entries of the catalog durably. This process has them when it returns. */
  void write(Edits edits);

  /**
   * Adds to a counter unless it would pass the limit, and returns what it was. Unless the amount is
   * 0, it catches up too.
   *
   * @param ahead how many values a failure may skip
   */
  long count(long counterId, long amount, long limit, long ahead);

  /** Applies retention to all that was committed to the table. */
  void compact(Table table, BooleanSupplier cancelled);

  SharedWork work();
}
