package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Write;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.engine.bulk.BulkCommit;
import io.bennu.engine.bulk.ForkWriter;
import io.bennu.engine.bulk.LargeWriter;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.bulk.SortedWrites;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.shared.Cluster;
import io.bennu.exec.batch.Batches;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one commit while they arrive: in memory while the commit is a small one, and from
 * then on in sorters.
 */
final class StagedWrites implements Staging {
  private static final int COPIES_ON_THE_WAY = 4;
  private static final long ARRIVING_BYTES = 8L * Staging.PIECE_BYTES;

  private final Engine engine;
  private final Catalog catalog;
  private final SessionWrites session;
  private final Access access;
  private final Readers.Pins pins;
  private final Scratch scratch;
  private final List<Write> held = new ArrayList<>();

  /** By id, so that a table is written before its companions. */
  private final Map<Table, SortedWrites> sorted =
      new TreeMap<>(Comparator.comparingLong(Table::id));

  private long heldValues;
  private long heldOverhead;
  private long reserved;
  private boolean ended;

  StagedWrites(Engine engine, SessionWrites session, Access access, Readers.Pins pins) {
    this.engine = engine;
    this.catalog = engine.parts().catalog();
    this.session = session;
    this.access = access;
    this.pins = pins;
    this.scratch = engine.scratch(() -> pins.isCancelled() || engine.isClosed());
  }

  @Override
  public void add(List<Write> writes) {
    take(() -> session.confine(writes), true);
  }

  /** For writes that the store has made itself. Their rows must stay as they are until the end. */
  void addConfined(List<Write> confined) {
    take(() -> confined, false);
  }

  private void take(Supplier<List<Write>> confined, boolean copy) {
    boolean taken = false;
    pins.setWorking(true);
    try {
      requireOpen();
      taken = SessionWrites.withinHeap(() -> {
        hold(confined.get(), copy);
        return true;
      });
    } finally {
      pins.setWorking(false);
      if (!taken) {
        close();
      }
    }
  }

  private void requireOpen() {
    if (ended) {
      throw SqlError.BAD_TRANSACTION_STATE.with("The staged commit has ended.");
    }
  }

  private void hold(List<Write> confined, boolean copy) {
    CommitMemory.Size size = CommitMemory.measure(confined, catalog);
    heldValues += size.values();
    heldOverhead += size.overhead();
    int first = held.size();
    held.addAll(confined);
    if (!sorted.isEmpty()
        || !session.isSmall(size().needed(), held)
        || (copy && !scratch.budget().tryReserve(MemoryBudget.Use.BUFFERS, size.values()))) {
      sort(held);
      release();
      // What the caller's next pieces take on their way here.
      reserved = Math.min(ARRIVING_BYTES, COPIES_ON_THE_WAY * size.values());
      scratch.budget().reserve(MemoryBudget.Use.BUFFERS, reserved);
    } else if (copy) {
      reserved += size.values();
      held.subList(first, held.size()).replaceAll(StagedWrites::copyOf);
    }
  }

  private static Write copyOf(Write write) {
    BatchBuilder copy = BatchBuilder.like(write.rows(), write.rows().size());
    copy.append(write.rows());
    return write.with(write.columnIds(), copy.batch(), write.dynamic());
  }

  private CommitMemory.Size size() {
    return new CommitMemory.Size(heldValues, heldOverhead);
  }

  /** Makes it a large commit, with these writes next. */
  void sort(List<Write> confined) {
    for (Write write : confined) {
      SortedWrites table = sorted.computeIfAbsent(
          catalog.get(write.tableId()), owner -> new SortedWrites(owner, scratch));
      write.forEachSlice(Batch.MAX_ROWS, Batches.MAX_BYTES, slice -> {
        scratch.requireGoingOn();
        TableWrite keyed = session.declaredPart(slice);
        engine.heat().wrote(keyed.table(), access.tenant(), keyed.rows());
        table.add(slice, keyed.rows().keys());
      });
    }
  }

  @Override
  public long commit(long timestamp, @Nullable Snapshot reads) {
    long started = engine.commits().start();
    return end(
        true,
        () -> session.commitSmall(new Commit(List.of(), timestamp, reads), held, size()),
        piece -> session.prepare(piece, session.cellWrites(piece, timestamp)),
        large -> session.noteCommitted(started, large.commit(timestamp, (Readers.Pin) reads)));
  }

  @Override
  public void check() {
    end(
        false,
        () -> {
          session.checkSmall(held);
          return 0L;
        },
        piece -> new BulkCommit.Piece(
            piece.stream().map(write -> session.declaredPart(write).blind()).toList(),
            Completion.NONE),
        large -> {
          large.check();
          return 0L;
        });
  }

  private long end(
      boolean keeps,
      Supplier<Long> small,
      Function<List<Write>, BulkCommit.Piece> prepare,
      ToLongFunction<BulkCommit> large) {
    try {
      requireOpen();
      return SessionWrites.withinHeap(
          sorted.isEmpty() ? small : () -> endLarge(keeps, prepare, large));
    } finally {
      close();
    }
  }

  private long endLarge(
      boolean keeps,
      Function<List<Write>, BulkCommit.Piece> prepare,
      ToLongFunction<BulkCommit> large) {
    Set<Table> tables = sorted.keySet();
    try (BusyTables.Hold hold = engine.definer().keepDefinitions(tables, pins)) {
      sorted.values().forEach(table -> access.requireCurrent(table.via(), ReadView.UNBOUNDED));
      Cluster cluster = engine.cluster();
      try (LargeWriter writer = cluster != null
          ? cluster.work().largeWriter(tables, pins, scratch, hold::requireUnbroken)
          : new ForkWriter(
              engine.committer(), keeps ? engine.compactor() : null, tables, pins, scratch)) {
        return large.applyAsLong(
            new BulkCommit(engine.parts(), writer, scratch, pins, sorted, prepare));
      }
    }
  }

  private void release() {
    held.clear();
    scratch.budget().release(MemoryBudget.Use.BUFFERS, reserved);
    reserved = 0;
  }

  @Override
  public void close() {
    ended = true;
    release();
    sorted.values().forEach(SortedWrites::close);
    sorted.clear();
  }
}
