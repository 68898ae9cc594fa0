package io.bennu.engine.commit;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.CatalogChange;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.constraint.EntryWrites;
import io.bennu.engine.constraint.Upkeep;
import io.bennu.engine.disk.Log;
import io.bennu.engine.tablet.Tablet;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Commits writes: checks them, applies them and their index entries to the deltas, logs both, and
 * waits until they show.
 */
public final class Committer implements Commits {
  private final Timeline timeline;
  private final Log log;
  private final Judge judge;
  private final Catalog catalog;
  private final Readers readers;
  private final TableLocks tableLocks;
  private final RowLocks rowLocks;
  private final ObjLongConsumer<Tablet> growth;

  /** {@code growth} is told, under the commit lock, by how many bytes a tablet's delta grew. */
  public Committer(
      Timeline timeline,
      Log log,
      Catalog catalog,
      Readers readers,
      ObjLongConsumer<Tablet> growth) {
    this.timeline = timeline;
    this.log = log;
    this.catalog = catalog;
    this.readers = readers;
    this.tableLocks = new TableLocks(timeline.newCondition());
    this.rowLocks = new RowLocks(readers);
    this.judge = new Judge(catalog, rowLocks);
    this.growth = growth;
  }

  public Upkeep upkeep() {
    return judge.upkeep;
  }

  @Override
  public long commit(
      List<TableWrite> writes,
      long byteSize,
      long chosenTimestamp,
      Readers.@Nullable Pin reads,
      String tenant,
      Readers.Pins session,
      Completion completion) {
    long chosen = Judge.timestampOf(writes, chosenTimestamp);
    ByteWriter record = log.keepsRecords() ? CommitRecord.encode(writes, byteSize) : null;
    Stamp stamp = judged(() -> {
      tableLocks.awaitFree(writes, tenant, session);
      Stamp next = chosen == Commit.CLOCK && tableLocks.isHeldBy(session)
          ? ExpiredReads.stampUnderLock(writes, timeline.stamp(chosen))
          : timeline.stamp(chosen);
      List<TableWrite> all = judge.admit(writes, next, chosen, reads, completion);
      admit(all, judge.entriesOf(all, next), CommitRecord.completed(record, writes, all), next);
      tableLocks.release(session);
      return next;
    });
    timeline.awaitOwn(stamp.commit());
    return stamp.timestamp();
  }

  /** Waits until the session is the only writer of the tables, which it is until it closes this. */
  public LargeCommit lockForLargeCommit(Collection<Table> tables, Readers.Pins session) {
    return new LargeCommit(
        tables, session, timeline, catalog.lateCommits(), tableLocks, rowLocks, readers);
  }

  @Override
  public void check(List<TableWrite> writes, Readers.Pins session) {
    judged(() -> {
      judge.check(writes, timeline.stamp(Commit.CLOCK));
      return writes;
    });
  }

  /**
   * Commits entries to an index that only its builder writes, unless they break its uniqueness at
   * this time. It does not wait for the disk.
   */
  public void fill(Table table, EntryWrites piece, long nowMillis) {
    List<TableWrite> entries = piece.writes();
    timeline.awaitPublished(timeline.locked(() -> {
      piece.requireUnique(table, nowMillis);
      Stamp stamp = timeline.stamp(Commit.CLOCK);
      admit(
          List.of(), entries, log.keepsRecords() ? CommitRecord.encode(List.of(), 0) : null, stamp);
      return stamp.commit();
    }));
  }

  @Override
  public void changeCatalog(
      long chosenTimestamp,
      Function<Stamp, List<TableWrite>> writesOf,
      Function<Stamp, CatalogChange> change) {
    define(chosenTimestamp, writesOf, stamp -> change.apply(stamp).commit());
  }

  /** Likewise for any change that makes itself durable. */
  public void define(
      long chosenTimestamp, Function<Stamp, List<TableWrite>> writesOf, Consumer<Stamp> change) {
    long commit = timeline.locked(() -> {
      Stamp stamp = timeline.stamp(chosenTimestamp);
      // If the log refused a commit that is in flight, the catalog would stay ahead of what reads
      // can see.
      timeline.awaitPublished(timeline.clock().lastCommit());
      List<TableWrite> writes = writesOf.apply(stamp);
      ByteWriter record =
          writes.isEmpty() || !log.keepsRecords() ? null : CommitRecord.encode(writes, 0);
      finish(record, List.of(), stamp);
      change.accept(stamp);
      // If this fails, nothing more is committed, so that the next opening can finish it.
      timeline.guarded(() -> apply(writes, List.of(), record, stamp, record != null));
      return stamp.commit();
    });
    timeline.awaitOwn(commit);
  }

  /** Runs an action under the commit lock, whose checks see commits that are still in flight. */
  private <T> T judged(Supplier<T> action) {
    try {
      return timeline.locked(action);
    } catch (BennuException e) {
      if (e.error() == SqlError.CONFLICT || e.error().sqlState().startsWith("23")) {
        // The loser's next read must see the commit that it lost to.
        timeline.awaitOutcome(timeline.clock().lastCommit());
      }
      throw e;
    }
  }

  /** The record holds the writes already. */
  private void admit(
      List<TableWrite> writes, List<TableWrite> entries, @Nullable ByteWriter record, Stamp stamp) {
    finish(record, entries, stamp);
    apply(writes, entries, record, stamp, false);
  }

  /** Completes a record, and refuses it if the log has no room. */
  private void finish(@Nullable ByteWriter record, List<TableWrite> entries, Stamp stamp) {
    if (record != null) {
      CommitRecord.finish(record, entries, stamp);
      timeline.requireRoom(record.size());
    }
  }

  /** The log is forced if a table asks for that, or the caller does. */
  private void apply(
      List<TableWrite> writes,
      List<TableWrite> entries,
      @Nullable ByteWriter record,
      Stamp stamp,
      boolean mustForce) {
    boolean force = mustForce;
    long rows = 0;
    try {
      for (TableWrite write : writes) {
        if (write.rows().kind() == Write.Kind.LOCK) {
          rowLocks.add(write, stamp.commit());
        } else {
          rows += write.rows().rows().size();
          timeline.clock().reserve(stamp, rows);
          write.table().apply(write.rows(), stamp, growth);
          force |= write.table().definition().current().options().forceLog();
        }
      }
      for (TableWrite write : entries) {
        write.table().tablets().apply(write.rows(), CommitClock.ofEntries(stamp.commit()), growth);
      }
    } catch (RuntimeException | Error e) {
      abort(Stream.concat(writes.stream(), entries.stream()), stamp);
      throw e;
    }
    boolean forced = force;
    timeline.guarded(() -> timeline.issue(stamp, record, forced));
  }

  /** The commit's number is used up, so that no later commit shares it with what is left. */
  private void abort(Stream<TableWrite> writes, Stamp stamp) {
    timeline.guarded(() -> {
      writes
          .map(TableWrite::table)
          .distinct()
          .forEach(table -> table.tablets().abort(stamp.commit(), growth));
      timeline.issue(stamp, null, false);
    });
    timeline.awaitOutcome(stamp.commit());
  }

  /**
   * The session's reads meanwhile see every commit to the table, even one that is still being
   * logged: its own commit is logged after those, so writers that take turns can share one forced
   * write.
   */
  @Override
  public void lockTable(long tableId, String tenant, Readers.Pins session) {
    timeline.runLocked(() -> {
      tableLocks.acquire(tableId, tenant, session);
      session.seeEarly(timeline.clock().lastCommit());
    });
  }

  /** Returns once all that the session has seen under the lock is published, or never will be. */
  @Override
  public void unlockTable(Readers.Pins session) {
    timeline.runLocked(() -> tableLocks.release(session));
    timeline.awaitOutcome(session.seeEarly(0));
  }
}
