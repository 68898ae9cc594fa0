package io.bennu.engine.commit;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.LateCommits;
import io.bennu.engine.catalog.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The place in the order of commits of one that is written to forks. It takes its number when it
 * starts, and shows from a later one on. Its tables stand still in between, so its pieces are
 * judged against them without the commit lock. All writes to one row must be in one piece.
 */
public final class LargeCommit implements AutoCloseable {
  private final Collection<Table> tables;
  private final Readers.Pins session;
  private final Timeline timeline;
  private final LateCommits lateCommits;
  private final TableLocks tableLocks;
  private final RowLocks rowLocks;
  private final RowLocks earlierLocks;
  private final RowLocks ownLocks;
  private final boolean hadLease;
  private long chosenTimestamp = Commit.CLOCK;
  private long rowCount;
  private LateCommits.@Nullable Span span;
  private @Nullable Stamp stamp;

  LargeCommit(
      Collection<Table> tables,
      Readers.Pins session,
      Timeline timeline,
      LateCommits lateCommits,
      TableLocks tableLocks,
      RowLocks rowLocks,
      Readers readers) {
    this.tables = tables;
    this.session = session;
    this.timeline = timeline;
    this.lateCommits = lateCommits;
    this.tableLocks = tableLocks;
    this.rowLocks = rowLocks;
    this.ownLocks = new RowLocks(readers);
    Set<Long> ids = tables.stream().map(Table::id).collect(Collectors.toSet());
    this.hadLease = timeline.locked(() -> tableLocks.acquireExclusive(ids, session));
    this.earlierLocks = timeline.locked(rowLocks::copy);
  }

  /**
   * Takes the commit's number. Returns once all earlier commits would survive a loss of power.
   *
   * @param readMillis the time of its latest snapshot, or {@link TableWrite#BLIND} if any write is
   */
  public Stamp start(long timestamp, long readMillis, Readers.@Nullable Pin reads) {
    chosenTimestamp = timestamp;
    Stamp taken = timeline.locked(() -> {
      requireUnchanged(reads);
      Stamp next = timeline.stamp(chosenTimestamp);
      span = lateCommits.begin(next.commit(), CommitClock.millisOf(next.commit()), storageIds());
      stamp = hadLease && timestamp == Commit.CLOCK ? underLease(tables, readMillis, next) : next;
      timeline.issue(next, null, false);
      return requireNonNull(stamp);
    });
    timeline.awaitForced(taken.commit());
    return taken;
  }

  /**
   * The stamp in place of the clock's, if the session read under its table's lock, for the reason
   * that {@link ExpiredReads#stampUnderLock} gives.
   */
  public static Stamp underLease(Collection<Table> tables, long readMillis, Stamp next) {
    return readMillis < next.timestamp()
            && tables.stream().anyMatch(table -> table.definition().lifetimes().rowsLapse())
        ? new Stamp(readMillis, next.commit(), false)
        : next;
  }

  private Set<Long> storageIds() {
    Set<Long> ids = new HashSet<>();
    for (Table table : tables) {
      ids.add(table.id());
      table.companions().values().forEach(companion -> ids.add(companion.id()));
      table.allIndexes().forEach(index -> ids.add(index.id()));
    }
    return ids;
  }

  /** Refuses if what a serializable snapshot has read was written since. */
  public void requireUnchanged(Readers.@Nullable Pin reads) {
    if (reads != null) {
      timeline.runLocked(reads::requireReadsUnchanged);
    }
  }

  /** Refuses a piece as a small commit would be, and returns all that it writes but its indexes. */
  public List<TableWrite> judge(List<TableWrite> piece, Completion completion) {
    Stamp own = requireNonNull(stamp);
    CommitCheck.requireWritable(piece, own, chosenTimestamp);
    List<TableWrite> all = completion.complete(piece, own);
    CommitCheck.requireWritable(all, own, chosenTimestamp);
    CommitCheck.checkRows(all, earlierLocks, own);
    List<TableWrite> written = new ArrayList<>(all.size());
    for (TableWrite write : all) {
      if (write.rows().kind() == Write.Kind.LOCK) {
        ownLocks.add(write, own.commit());
      } else {
        rowCount += write.rows().rows().size();
        written.add(write);
      }
    }
    return written;
  }

  /** Runs the step that makes the commit durable, and has reads see it from the next commit on. */
  public void end(Readers.@Nullable Pin reads, Runnable attach) {
    long commit = timeline.locked(() -> {
      requireUnchanged(reads);
      timeline.clock().reserve(requireNonNull(stamp), rowCount);
      Stamp shown = timeline.stamp(Commit.CLOCK);
      tables.forEach(table -> table.noteWritten(requireNonNull(stamp).commit()));
      attach.run();
      lateCommits.end(requireNonNull(span), shown.commit());
      span = null;
      timeline.guarded(() -> {
        rowLocks.addAll(ownLocks, shown.commit());
        timeline.issue(shown, null, false);
      });
      return shown.commit();
    });
    timeline.awaitOwn(commit);
  }

  @Override
  public void close() {
    timeline.runLocked(() -> {
      if (span != null) {
        lateCommits.end(span, requireNonNull(stamp).commit());
      }
      tableLocks.releaseExclusive(session);
    });
  }
}
