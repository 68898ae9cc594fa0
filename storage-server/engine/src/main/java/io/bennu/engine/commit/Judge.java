package io.bennu.engine.commit;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.constraint.Upkeep;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds a commit against all before it, and works out the writes that follow from it. It changes no
 * row. One thread at a time, which on one machine has the commit lock.
 */
public final class Judge {
  final Upkeep upkeep;
  private final RowLocks rowLocks;

  Judge(Catalog catalog, RowLocks rowLocks) {
    this.upkeep = new Upkeep(catalog);
    this.rowLocks = rowLocks;
  }

  /** One that knows of no row that was locked without being written. */
  public Judge(Catalog catalog, Readers readers) {
    this(catalog, new RowLocks(readers));
  }

  /** The timestamp that a commit is to have: a chosen one does not apply to rows that keys date. */
  public static long timestampOf(List<TableWrite> writes, long chosenTimestamp) {
    return chosenTimestamp == Commit.CLOCK
            || writes.isEmpty()
            || !writes.stream().allMatch(write -> write.table().isRowTimestamped())
        ? chosenTimestamp
        : Commit.CLOCK;
  }

  /** The stamp of a commit that followed this one at that time. */
  public static Stamp stampAfter(long lastCommit, long millis, long chosenTimestamp) {
    return new CommitClock(() -> millis, lastCommit).next(chosenTimestamp);
  }

  /** The stamp in place of the clock's, for a writer that has its table locked. */
  public static Stamp underLock(List<TableWrite> writes, Stamp stamp) {
    return ExpiredReads.stampUnderLock(writes, stamp);
  }

  /** Returns all of the commit's writes but the {@link #entriesOf entries}, or refuses it. */
  public List<TableWrite> admit(
      List<TableWrite> writes,
      Stamp stamp,
      long chosenTimestamp,
      Readers.@Nullable Pin reads,
      Completion completion) {
    CommitCheck.requireWritable(writes, stamp, chosenTimestamp);
    List<TableWrite> all = completion.complete(writes, stamp);
    if (!all.equals(writes)) {
      CommitCheck.requireWritable(all, stamp, chosenTimestamp);
    }
    if (reads != null) {
      reads.requireReadsUnchanged();
    }
    CommitCheck.checkRows(all, rowLocks, stamp);
    return all;
  }

  /** Refuses writes that would violate a constraint, whatever they conflict with. */
  public void check(List<TableWrite> writes, Stamp stamp) {
    CommitCheck.requireWritable(writes, stamp, Commit.CLOCK);
    CommitCheck.checkRows(writes.stream().map(TableWrite::blind).toList(), rowLocks, stamp);
    entriesOf(writes, stamp);
  }

  /** The writes to indexes that follow from a commit, unless it violates a constraint. */
  public List<TableWrite> entriesOf(List<TableWrite> writes, Stamp stamp) {
    Map<Table, List<KeyedWrite>> watched = null;
    for (TableWrite write : writes) {
      if (write.rows().kind() != Write.Kind.LOCK && upkeep.watches(write.table(), stamp)) {
        watched = watched == null ? new LinkedHashMap<>(4) : watched;
        watched.computeIfAbsent(write.table(), table -> new ArrayList<>(2)).add(write.rows());
      }
    }
    if (watched == null) {
      return List.of();
    }
    List<TableWrite> entries = new ArrayList<>();
    watched.forEach((table, rows) -> upkeep.judge(
        table, rows, stamp, (storage, write) -> entries.add(TableWrite.of(storage, write))));
    return entries;
  }
}
