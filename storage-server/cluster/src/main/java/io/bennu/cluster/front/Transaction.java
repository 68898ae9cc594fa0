package io.bennu.cluster.front;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.cluster.oracle.Verdict;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.wire.FanOut;
import io.bennu.cluster.write.TableCells;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Tentative cells under one id. Closing it gives them up, unless they have been committed. */
final class Transaction implements AutoCloseable {
  private static final long FIRST_PAUSE_NANOS = 200_000;
  private static final long LONGEST_PAUSE_NANOS = 20_000_000;

  private final Front front;
  private final long id;
  private final Stamp stamp;
  private final boolean dated;
  private final boolean force;

  /** How many changes it has made to each table. */
  private final Map<Table, Long> ordinals = new ConcurrentHashMap<>(2);

  private long rowCount;
  private boolean committed;

  /**
   * @param stamp the one that its writes were worked out for
   * @param dated whether they keep that timestamp, and do not take that of their commit
   */
  Transaction(Front front, long id, Stamp stamp, boolean dated, boolean force) {
    this.front = front;
    this.stamp = stamp;
    this.dated = dated;
    this.force = force;
    this.id = id;
  }

  /** Whether any of the writes is to a table that asks for its commits to reach the disk. */
  static boolean mustForce(List<TableWrite> writes) {
    return writes.stream()
        .anyMatch(write -> write.table().definition().current().options().forceLog());
  }

  long id() {
    return id;
  }

  boolean isForced() {
    return force;
  }

  /** Of the changes that it has stored. */
  long rowCount() {
    return rowCount;
  }

  /**
   * Stores writes, and returns their keys. Only a companion's rows may have been written before.
   */
  List<Proposal.Keys> store(List<TableWrite> writes, Function<Table, Layout> layouts) {
    Map<Table, List<KeyedWrite>> byTable = new LinkedHashMap<>(4);
    for (TableWrite write : writes) {
      if (write.rows().kind() != Write.Kind.LOCK && write.rows().rows().size() > 0) {
        byTable.computeIfAbsent(write.table(), table -> new ArrayList<>(2)).add(write.rows());
        rowCount += write.rows().rows().size();
      }
    }
    List<Proposal.Keys> written = new ArrayList<>();
    List<Runnable> steps = new ArrayList<>();
    byTable.forEach((table, rows) -> {
      long count = rows.stream().mapToLong(write -> write.rows().size()).sum();
      long first = ordinals.merge(table, count, Long::sum) - count;
      TableCells cells = new TableCells(layouts.apply(table), rows, first, dates(table));
      written.add(Trial.keys(table, cells.keys()));
      cells.addSteps(front.calls(), id, force, steps);
    });
    FanOut.run(steps);
    return written;
  }

  private TableCells.Dates dates(Table table) {
    if (!table.definition().isStorage()) {
      Stamp own = new Stamp(dated ? stamp.timestamp() : Commit.CLOCK, stamp.commit(), false);
      return (write, row) -> write.timestamp(row, own);
    }
    // An entry that carries the time of its row's write follows that, if it is the commit's.
    boolean follows = !dated && !front.ownerOf(table).isRowTimestamped();
    long provisional = CommitClock.millisOf(stamp.commit());
    Stamp ofEntries = new Stamp(Commit.CLOCK, stamp.commit(), false, true);
    return (write, row) -> {
      long timestamp = write.timestamp(row, ofEntries);
      return follows && timestamp == provisional ? Commit.CLOCK : timestamp;
    };
  }

  /**
   * Has the oracle decide it, waiting while its tables are locked. Returns null if it is overtaken.
   *
   * @param proposals gives the one for a version of the catalog, or null if the writes no longer
   *     fit
   */
  @Nullable
  Stamp commit(Readers.Pins session, LongFunction<@Nullable Proposal> proposals) {
    for (long pause = FIRST_PAUSE_NANOS; ; ) {
      Proposal proposal = proposals.apply(front.oracle().catalogVersion());
      if (proposal == null) {
        return null;
      }
      // The oracle refuses it unless the accounts are still those that this sees.
      session.askGuard();
      Verdict verdict = front.oracle().commit(proposal);
      if (verdict instanceof Verdict.Committed done) {
        noteCommitted();
        return done.stamp();
      } else if (verdict instanceof Verdict.RowLocked lost) {
        throw SqlError.CONFLICT.with(
            "A row of %s was locked by another transaction after this one read it. Run the transaction again."
                .formatted(front.catalog().get(lost.tableId()).name()));
      } else if (verdict instanceof Verdict.Overtaken) {
        return null;
      } else if (verdict instanceof Verdict.TableLocked) {
        if (session.isCancelled() || Thread.currentThread().isInterrupted()) {
          throw SqlError.CANCELLED.with(
              "Cancelled while waiting for a table's write lock. Nothing was written.");
        }
        LockSupport.parkNanos(pause);
        pause = Math.min(LONGEST_PAUSE_NANOS, 2 * pause);
      }
    }
  }

  void noteCommitted() {
    committed = true;
  }

  @Override
  public void close() {
    if (!committed) {
      front.oracle().abandon(id);
    }
  }
}
