package io.bennu.engine.shared;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.bulk.LargeWriter;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.constraint.EntryWrites;
import io.bennu.engine.scan.RowSource;
import java.util.Collection;
import java.util.List;

/** What work that takes long needs of a {@link Cluster}. Any thread may call it. */
public interface SharedWork {
  /** This process's number. It gets a new one if the cluster has given it up for dead. */
  long processId();

  /** Once it is not, it never is again. */
  boolean isAlive(long processId);

  /** The rows in some stored ranges that commits after one and up to another wrote, once each. */
  RowSource written(Table table, List<KeyRange> ranges, long after, long upTo);

  /** Has regions start at these keys, in a storage that is empty and that nobody else uses. */
  void spread(Table storage, List<Key> splits);

  /**
   * Durably commits entries to an index that only its builder writes.
   *
   * @param check reads the index as it is, and may refuse them
   */
  void fill(EntryWrites entries, Runnable check, Readers.Pins session);

  /** Whether the session's table lock is older than this commit, and was never lost. */
  boolean isLockedSince(Readers.Pins session, long commit);

  /**
   * It takes the tables' locks when it starts.
   *
   * @param unchanged refuses if the tables' definitions may have changed, as this process was given
   *     up for dead
   */
  LargeWriter largeWriter(
      Collection<Table> tables, Readers.Pins session, Scratch scratch, Runnable unchanged);
}
