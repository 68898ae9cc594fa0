package io.bennu.engine.bulk;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Index;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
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

/** Judges sorted writes a piece at a time, and gives them and their index entries to a writer. */
public final class BulkCommit {
  /** A piece that is ready to be judged. */
  public record Piece(List<TableWrite> writes, Completion completion) {}

  private final EngineParts engine;
  private final LargeWriter writer;
  private final Scratch scratch;
  private final Readers.Pins session;
  private final Map<Table, SortedWrites> tables;
  private final Function<List<Write>, Piece> prepare;
  private final Upkeep upkeep;
  private final Map<Long, SortedEntries> entries = new HashMap<>();

  /** The definitions of the tables must stay as they are while it runs. */
  public BulkCommit(
      EngineParts engine,
      LargeWriter writer,
      Scratch scratch,
      Readers.Pins session,
      Map<Table, SortedWrites> tables,
      Function<List<Write>, Piece> prepare) {
    this.engine = engine;
    this.writer = writer;
    this.scratch = scratch;
    this.session = session;
    this.tables = tables;
    this.prepare = prepare;
    this.upkeep = new Upkeep(engine.catalog());
  }

  /** Returns the timestamp of the new versions. */
  public long commit(long chosenTimestamp, Readers.@Nullable Pin reads) {
    long readMillis =
        tables.values().stream().mapToLong(SortedWrites::readMillis).max().orElseThrow();
    boolean selfDated = tables.keySet().stream().allMatch(Table::isRowTimestamped);
    write(writer.start(selfDated ? Commit.CLOCK : chosenTimestamp, readMillis, reads), true);
    return writer.commit();
  }

  /** Refuses blind writes that a commit would refuse. */
  public void check() {
    write(writer.start(Commit.CLOCK, TableWrite.BLIND, null), false);
  }

  private void write(Stamp stamp, boolean keep) {
    try (Readers.Pin unused = session.pinTablets(null)) {
      for (SortedWrites writes : tables.values()) {
        for (List<Write> rows = writes.nextPiece(); !rows.isEmpty(); rows = writes.nextPiece()) {
          Piece piece = prepare.apply(rows);
          writer.reading(() -> {
            List<TableWrite> all = writer.judge(piece.writes, piece.completion);
            follow(all, stamp);
            if (keep) {
              writer.write(all);
            }
          });
        }
        writes.close();
        writeEntries(stamp, keep);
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

  private void writeEntries(Stamp stamp, boolean keep) {
    for (SortedEntries index : entries.values()) {
      index.drainUnchecked(piece -> {
        writer.reading(
            () -> piece.requireUnique(index.table(), CommitClock.millisOf(stamp.commit())));
        if (keep) {
          writer.write(piece);
        }
      });

      index.close();
    }
    entries.clear();
  }
}
