package io.bennu.cluster.front;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.Staging;
import io.bennu.api.Write;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.bulk.LargeWriter;
import io.bennu.engine.bulk.Relay;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Judge;
import io.bennu.engine.commit.LargeCommit;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.constraint.EntryWrites;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A commit too large for memory, as the tentative cells of one transaction. It holds its tables'
 * locks from its snapshot to its end, so the oracle needs none of the keys that it writes.
 */
final class LargeTransaction implements LargeWriter {
  /** A piece is held as values, as keys, as cells and as a request. */
  private static final int COPIES = 4;

  private static final long PIECES_BYTES = 2L * COPIES * Staging.PIECE_BYTES;

  private final Front front;
  private final FrontCommits commits;
  private final Collection<Table> tables;
  private final Readers.Pins session;
  private final Scratch scratch;
  private final Runnable unchanged;
  private final Judge judge;
  private final Relay sender;
  private final long workBytes;
  private final Set<Long> writtenIds = new HashSet<>();
  private final Set<Table> backDated = new HashSet<>();
  private final LockedKeys rowLocks = new LockedKeys();
  private @Nullable Started started;

  /** @param dated whether it keeps the stamp's time, and does not take that of its end */
  private record Started(
      Readers.Pin snapshot,
      Readers.@Nullable Pin reads,
      long chosenTimestamp,
      Stamp stamp,
      boolean dated,
      Transaction transaction) {}

  LargeTransaction(
      Front front,
      FrontCommits commits,
      Collection<Table> tables,
      Readers.Pins session,
      Scratch scratch,
      Runnable unchanged) {
    this.front = front;
    this.commits = commits;
    this.tables = tables;
    this.session = session;
    this.scratch = scratch;
    this.unchanged = unchanged;
    this.judge = new Judge(front.catalog(), front.readers());
    long queued = scratch.sizes().queuedBytes();
    this.sender = new Relay(queued);
    this.workBytes = queued == 0 ? 0 : PIECES_BYTES + queued;
    scratch.budget().reserve(MemoryBudget.Use.COMMITS, workBytes);
  }

  @Override
  public Stamp start(long chosenTimestamp, long readMillis, Readers.@Nullable Pin reads) {
    boolean readUnderLock = commits.hasLock(session);
    tables.forEach(table -> writtenIds.add(table.id()));
    session.setWorking(true);
    Set<Long> lockedIds = FrontCommits.idsWithOwners(tables.stream());
    commits.lock(lockedIds, CatalogObject.GLOBAL, session);
    List<Definition> definitions = tables.stream().map(Table::definition).toList();
    boolean given = chosenTimestamp != Commit.CLOCK;
    boolean early = !given && definitions.stream().anyMatch(FrontCommits::dependsOnTheTime);
    boolean force =
        definitions.stream().anyMatch(each -> each.current().options().forceLog());
    long id = early ? front.earlyCommits().announce(lockedIds) : front.oracle().begin();
    Readers.Pin snapshot = null;
    try {
      snapshot = session.pinVersions();
      Stamp next = Judge.stampAfter(snapshot.commit(), snapshot.millis(), chosenTimestamp);
      Stamp stamp =
          readUnderLock && !given ? LargeCommit.underLease(tables, readMillis, next) : next;
      boolean dated = given || early;
      started = new Started(
          snapshot,
          reads,
          chosenTimestamp,
          stamp,
          dated,
          new Transaction(front, id, stamp, dated, force));
    } catch (RuntimeException | Error e) {
      front.oracle().abandon(id);
      if (snapshot != null) {
        snapshot.close();
      }
      throw e;
    }
    // If the process has lived so far, it cannot commit the transaction once it has not.
    unchanged.run();
    requireReadsUnchanged();
    return started.stamp;
  }

  private Started started() {
    return requireNonNull(started);
  }

  private Trial newTrial() {
    return new Trial(started().snapshot.commit(), started().snapshot.millis());
  }

  /** Returns the keys that must stay as they are in the snapshot. */
  private List<Proposal.Keys> requireReadsUnchanged() {
    try (Trial trial = newTrial()) {
      judge.admit(List.of(), started().stamp, Commit.CLOCK, started().reads, Completion.NONE);
      return trial.read();
    }
  }

  @Override
  public void reading(Runnable work) {
    if (!front.oracle().isLockedSince(session.id(), started().snapshot.commit())) {
      throw lost();
    }
    try (Trial unused = newTrial()) {
      work.run();
    }
  }

  @Override
  public List<TableWrite> judge(List<TableWrite> piece, Completion completion) {
    piece.forEach(write -> write.table().tablets().expect(write.rows()));
    List<TableWrite> all =
        judge.admit(piece, started().stamp, started().chosenTimestamp, null, completion);
    for (TableWrite write : all) {
      rowLocks.add(write);
      if (started().chosenTimestamp != Commit.CLOCK && !write.rows().isSelfDated()) {
        backDated.add(write.table());
      }
    }
    return all.stream().filter(write -> write.rows().kind() != Write.Kind.LOCK).toList();
  }

  @Override
  public void write(List<TableWrite> piece) {
    piece.forEach(write -> writtenIds.add(write.table().id()));
    long bytes =
        piece.stream().mapToLong(write -> write.rows().rows().byteSize()).sum();
    Transaction transaction = started().transaction;
    sender.run(COPIES * bytes, () -> transaction.store(piece, front::layout));
  }

  @Override
  public void write(EntryWrites piece) {
    write(piece.writes());
  }

  @Override
  public long commit() {
    sender.awaitAll();
    scratch.requireGoingOn();
    Started own = started();
    Stamp stamp = own.transaction.commit(session, catalogVersion -> {
      // Compactions have gone on since the pieces were judged.
      backDated.forEach(table -> table.requireWritableAt(own.stamp.timestamp()));
      return new Proposal(
          own.transaction.id(),
          session.id(),
          CatalogObject.GLOBAL,
          own.dated ? own.stamp.timestamp() : Commit.CLOCK,
          own.transaction.rowCount(),
          own.transaction.isForced(),
          catalogVersion,
          own.snapshot.commit(),
          Long.MAX_VALUE,
          true,
          writtenIds.stream().map(Proposal.Keys::all).toList(),
          requireReadsUnchanged(),
          rowLocks.locked(),
          rowLocks.unlocked());
    });
    if (stamp == null) {
      throw lost();
    }
    return stamp.timestamp();
  }

  private BennuException lost() {
    return SqlError.CONFLICT.with(
        "A large commit lost its tables' locks as the oracle moved or was out of reach%s. Nothing was written. Run the transaction again."
            .formatted(started().reads == null ? "" : ", or rows that it had read were changed"));
  }

  @Override
  public void close() {
    sender.close();
    scratch.budget().release(MemoryBudget.Use.COMMITS, workBytes);
    if (started != null) {
      started.transaction.close();
      started.snapshot.close();
    }
    session.setWorking(false);
    commits.unlockTable(session);
  }
}
