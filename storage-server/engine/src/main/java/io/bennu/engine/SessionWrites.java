package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.Lists;
import io.bennu.api.Staging;
import io.bennu.api.Write;
import io.bennu.api.access.Rights;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.DynamicWrite;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.guard.CellRules;
import io.bennu.engine.bulk.BulkCommit;
import io.bennu.engine.bulk.SortedWrites;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.cell.CellWrites;
import io.bennu.engine.cell.CompanionUpkeep;
import io.bennu.engine.cell.RawMutations;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes one session's writes to the committer: confined, measured and checked against the schema.
 */
final class SessionWrites {
  private static final Commit BY_THE_CLOCK = new Commit(List.of(), Commit.CLOCK);

  private final Engine engine;
  private final Catalog catalog;
  private final Access access;
  private final Readers.Pins pins;
  private final long smallBytes;
  private long lastTimestamp = -1;

  SessionWrites(Engine engine, Access access, Readers.Pins pins) {
    this.engine = engine;
    this.catalog = engine.parts().catalog();
    this.access = access;
    this.pins = pins;
    this.smallBytes =
        Long.getLong(Staging.ABOVE, engine.resources().commitMemory().bulk().smallBytes());
  }

  long commit(Commit commit) {
    return withinHeap(() -> {
      List<Write> confined = confine(commit.writes());
      CommitMemory.Size size = CommitMemory.measure(confined, catalog);
      if (isSmall(size.needed(), confined)) {
        return commitSmall(commit, confined, size);
      }
      try (StagedWrites staged = stage()) {
        staged.sort(confined);
        return staged.commit(commit.timestamp(), commit.reads());
      }
    });
  }

  /** Of the session's last commit; negative before the first. */
  long lastTimestamp() {
    return lastTimestamp;
  }

  /** {@code started} is from the engine's stopwatch of commits. */
  long noteCommitted(long started, long timestamp) {
    engine.commits().stop(started);
    lastTimestamp = timestamp;
    return timestamp;
  }

  StagedWrites stage() {
    return new StagedWrites(engine, this, access, pins);
  }

  /** Whether writes that need this much memory are to be applied in it. */
  boolean isSmall(long neededBytes, List<Write> writes) {
    return neededBytes <= smallBytes
        || (neededBytes <= engine.resources().commitMemory().byteSize()
            && writes.stream().map(SortedWrites.Shape::new).distinct().count()
                > SortedWrites.MAX_SHAPES);
  }

  /** The commit's own writes are ignored. */
  long commitSmall(Commit commit, List<Write> confined, CommitMemory.Size size) {
    try (CommitMemory memory = new CommitMemory(size, engine.resources())) {
      awaitRoom(memory);
      while (true) {
        CellWrites cells = cellWrites(confined, commit.timestamp());
        try {
          BulkCommit.Piece piece = prepare(confined, cells);
          return commit(
              commit, piece.writes(), memory, ifStillPlanned(confined, piece.completion()));
        } catch (BennuException e) {
          if (e.error() != SqlError.STALE_SCHEMA || cells == null || !cells.isOutdated()) {
            throw e;
          }
        }
      }
    }
  }

  /** In a cluster, DDL that ended before a commit began may be heard of only as that is decided. */
  private Completion ifStillPlanned(List<Write> confined, Completion completion) {
    if (engine.cluster() == null) {
      return completion;
    }
    return (given, stamp) -> {
      for (Write write : confined) {
        Table table = catalog.get(write.tableId());
        TableWrite.requirePlannedFor(table, table.definition(), write);
      }
      return completion.complete(given, stamp);
    };
  }

  /** Null if the writes have declared columns only. */
  @Nullable
  CellWrites cellWrites(List<Write> confined, long timestamp) {
    for (Write write : confined) {
      if (CellWrites.hasCells(catalog.get(write.tableId()), write)) {
        return new CellWrites(engine.definer()::companion, timestamp != Commit.CLOCK);
      }
    }
    return null;
  }

  BulkCommit.Piece prepare(List<Write> confined, @Nullable CellWrites cells) {
    if (cells != null) {
      confined.forEach(write -> cells.add(catalog.get(write.tableId()), write, this::tableWrite));
      return new BulkCommit.Piece(cells.writes(), cells);
    }
    List<TableWrite> writes = new ArrayList<>(confined.size());
    for (Write write : confined) {
      writes.add(tableWrite(write));
    }
    return new BulkCommit.Piece(writes, CompanionUpkeep::complete);
  }

  private long commit(
      Commit commit, List<TableWrite> writes, CommitMemory memory, Completion completion) {
    for (TableWrite write : writes) {
      engine.heat().wrote(write.table(), access.tenant(), write.rows());
    }
    long started = engine.commits().start();
    return noteCommitted(
        started,
        engine
            .writer()
            .commit(
                writes,
                memory.valueBytes(),
                commit.timestamp(),
                (Readers.Pin) commit.reads(),
                access.tenant(),
                pins,
                completion));
  }

  Mutated mutate(TableName name, List<RowMutation> rows, Rights rights) {
    return withinHeap(() -> {
      try (CommitMemory memory = new CommitMemory(rows, engine.resources())) {
        awaitRoom(memory);
        return mutate(name, rows, rights, memory);
      }
    });
  }

  /** It follows the name to the table that a TRUNCATE makes meanwhile. */
  private Mutated mutate(
      TableName name, List<RowMutation> rows, Rights rights, CommitMemory memory) {
    while (true) {
      Table table = catalog.require(name);
      CellRules.requireMutable(rights, table.definition().current(), rows);
      try {
        RawMutations mutations = new RawMutations(table, rows, engine.definer()::companion);
        engine.heat().wrote(table, access.tenant(), rows);
        return mutations.outcome(commit(BY_THE_CLOCK, mutations.writes(), memory, mutations));
      } catch (BennuException e) {
        if (e.error() != SqlError.STALE_SCHEMA || table.definition().drop() == null) {
          throw e;
        }
      }
    }
  }

  void check(List<Write> given) {
    try (StagedWrites staged = stage()) {
      staged.addConfined(confine(given));
      staged.check();
    }
  }

  void checkSmall(List<Write> confined) {
    try (CommitMemory memory = new CommitMemory(confined, catalog, engine.resources())) {
      awaitRoom(memory);
      engine.writer().check(confined.stream().map(this::declaredPart).toList(), pins);
    }
  }

  /** The write without its dynamic cells, checked against the schema. */
  TableWrite declaredPart(Write write) {
    return tableWrite(
        write.dynamic().isEmpty()
            ? write
            : DynamicWrite.of(catalog.get(write.tableId()).definition().current(), write)
                .declared());
  }

  List<Write> confine(List<Write> given) {
    // A commit learns of changes to its tables when it is decided, but not of those to its views.
    if (engine.cluster() != null
        && Lists.any(given, write -> Lists.any(write.via(), ObjectVersion::isInCatalog))) {
      engine.catchUp();
    }
    List<Write> confined = new ArrayList<>(given.size());
    for (Write write : given) {
      confined.add(access.confine(write));
    }
    return confined;
  }

  private void awaitRoom(CommitMemory memory) {
    if (engine.cluster() == null) {
      engine.resources().maintenance().awaitRoom(engine.compactor(), memory.valueBytes());
    }
  }

  static <T> T withinHeap(Supplier<T> work) {
    try {
      return work.get();
    } catch (OutOfMemoryError e) {
      throw SqlError.OUT_OF_MEMORY.with(
          "The heap ran out during a commit, and nothing was written. Commit fewer rows at a time, or raise -Xmx.",
          e);
    }
  }

  private TableWrite tableWrite(Write write) {
    Table table = catalog.get(write.tableId());
    long readCommit = write.readAt() == null
        ? TableWrite.BLIND
        : table.seenAt(((Readers.Pin) write.readAt()).commit());
    if (!table.atCommit(readCommit).equals(table)) {
      throw SqlError.CONFLICT.with(
          "Table %s was truncated after this transaction read it. Run the transaction again."
              .formatted(table.name()));
    }
    return TableWrite.of(table, write, readCommit);
  }
}
