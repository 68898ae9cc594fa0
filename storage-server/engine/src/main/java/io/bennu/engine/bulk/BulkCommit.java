package io.bennu.engine.bulk;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Index;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Committer;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.LargeCommit;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.compaction.Compactor;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.constraint.Upkeep;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges sorted writes a piece at a time, and applies them and their index entries to forks. */
public final class BulkCommit {
  /** A piece that is ready to be judged. */
  public record Piece(List<TableWrite> writes, Completion completion) {}

  private final EngineParts engine;
  private final Committer committer;
  private final Compactor compactor;
  private final Scratch scratch;
  private final Readers.Pins session;
  private final Map<Table, SortedWrites> tables;
  private final Function<List<Write>, Piece> prepare;
  private final Upkeep upkeep;
  private final Map<Long, SortedEntries> entries = new HashMap<>();

  /** The definitions of the tables must stay as they are while it runs. */
  public BulkCommit(
      EngineParts engine,
      Committer committer,
      Compactor compactor,
      Scratch scratch,
      Readers.Pins session,
      Map<Table, SortedWrites> tables,
      Function<List<Write>, Piece> prepare) {
    this.engine = engine;
    this.committer = committer;
    this.compactor = compactor;
    this.scratch = scratch;
    this.session = session;
    this.tables = tables;
    this.prepare = prepare;
    this.upkeep = new Upkeep(engine.catalog());
  }

  /** Returns the timestamp of the new versions. */
  public long commit(long chosenTimestamp, Readers.@Nullable Pin reads) {
    try (LargeCommit commit = committer.lockForLargeCommit(tables.keySet(), session);
        Forks forks = new Forks(compactor, scratch.budget(), scratch.sizes())) {
      tables.keySet().forEach(forks::of);
      long readMillis =
          tables.values().stream().mapToLong(SortedWrites::readMillis).max().orElseThrow();
      Stamp stamp = commit.start(chosenTimestamp, readMillis, reads);
      write(commit, stamp, forks);
      forks.flush();
      scratch.requireGoingOn();
      commit.requireUnchanged(reads);
      forks.attach(attach -> commit.end(reads, attach));
      return stamp.timestamp();
    }
  }

  /** Refuses blind writes that a commit would refuse. */
  public void check() {
    try (LargeCommit commit = committer.lockForLargeCommit(tables.keySet(), session)) {
      write(commit, commit.start(Commit.CLOCK, TableWrite.BLIND, null), null);
    }
  }

  /** Without forks, it only judges. */
  private void write(LargeCommit commit, Stamp stamp, @Nullable Forks forks) {
    try (Readers.Pin unused = session.pinTablets(null)) {
      for (SortedWrites writes : tables.values()) {
        for (List<Write> rows = writes.nextPiece(); !rows.isEmpty(); rows = writes.nextPiece()) {
          Piece piece = prepare.apply(rows);
          List<TableWrite> all = commit.judge(piece.writes, piece.completion);
          follow(all, stamp);
          if (forks != null) {
            forks.apply(all, stamp);
          }
        }
        writes.close();
        writeEntries(stamp, forks);
      }
    } finally {
      entries.values().forEach(SortedEntries::close);
    }
  }

  private void follow(List<TableWrite> writes, Stamp stamp) {
    Map<Table, List<KeyedWrite>> watched = new LinkedHashMap<>();
    for (TableWrite write : writes) {
      if (upkeep.watches(write.table(), stamp)) {
        watched.computeIfAbsent(write.table(), table -> new ArrayList<>()).add(write.rows());
      }
    }
    watched.forEach((table, rows) -> upkeep.follow(table, rows, stamp, changes -> {
      Index index = changes.index();
      entries
          .computeIfAbsent(
              index.id(), id -> new SortedEntries(table, engine.catalog().get(id), index, scratch))
          .add(changes);
    }));
  }

  private void writeEntries(Stamp stamp, @Nullable Forks forks) {
    for (SortedEntries index : entries.values()) {
      index.drain(CommitClock.millisOf(stamp.commit()), piece -> {
        if (forks != null) {
          forks.apply(piece, stamp.commit());
        }
      });
      index.close();
    }
    entries.clear();
  }
}
