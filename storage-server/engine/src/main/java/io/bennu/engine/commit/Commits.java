package io.bennu.engine.commit;

import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.CatalogChange;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts commits in order and makes them durable: on one machine, or in a cluster. */
public interface Commits {
  /**
   * Returns the timestamp of the new versions. It releases the session's table lock if it succeeds.
   *
   * @param byteSize about what the values take
   * @param reads a serializable snapshot, under which nothing that was read may have changed
   * @param completion may be asked more than once
   */
  long commit(
      List<TableWrite> writes,
      long byteSize,
      long chosenTimestamp,
      Readers.@Nullable Pin reads,
      String tenant,
      Readers.Pins session,
      Completion completion);

  /** Refuses writes that would violate a constraint if they were committed now. */
  void check(List<TableWrite> writes, Readers.Pins session);

  /**
   * Commits a change to the catalog, and the writes that must go with it. Those are worked out
   * first, and may refuse it. They are not checked, and no index follows them.
   *
   * @param change may be asked more than once
   */
  void changeCatalog(
      long chosenTimestamp,
      Function<Stamp, List<TableWrite>> writesOf,
      Function<Stamp, CatalogChange> change);

  /**
   * Keeps other sessions from committing to the table until this one commits or unlocks it.
   *
   * @param tenant whose rows to lock; empty for all
   */
  void lockTable(long tableId, String tenant, Readers.Pins session);

  void unlockTable(Readers.Pins session);
}
