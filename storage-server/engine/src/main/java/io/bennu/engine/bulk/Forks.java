package io.bennu.engine.bulk;

import io.bennu.api.Staging;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.compaction.Compactor;
import io.bennu.engine.compaction.Fork;
import io.bennu.engine.constraint.EntryWrites;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The forks that one commit writes, within a bound on their memory. One thread at a time. */
public final class Forks implements AutoCloseable {
  /** Writing a delta out takes about as much memory again, and so do the keys of a piece. */
  private static final int COPIES = 2;

  /** The pieces that are being gathered and judged, in buffers that double. */
  private static final long PIECES_BYTES = 4L * Staging.PIECE_BYTES;

  /** However short memory is, a flush waits for this fraction of its usual size. */
  private static final int LEAST_FRACTION = 4;

  private final Compactor compactor;
  private final MemoryBudget budget;
  private final long maxDeltaBytes;
  private final long workBytes;
  private final Map<Table, Fork> forks = new HashMap<>();
  private final Relay writer;

  /** These two belong to the writer's thread while it has work. */
  private final Set<Fork> written = new HashSet<>();

  private long reserved;

  public Forks(Compactor compactor, MemoryBudget budget, BulkSizes sizes) {
    this.compactor = compactor;
    this.budget = budget;
    this.maxDeltaBytes = sizes.deltaBytes();
    this.writer = new Relay(sizes.queuedBytes());
    this.workBytes = sizes.queuedBytes() == 0 ? 0 : PIECES_BYTES + sizes.queuedBytes();
    budget.reserve(MemoryBudget.Use.COMMITS, workBytes);
  }

  /** Made at the first call, as by {@link Compactor#fork}. */
  Fork of(Table table) {
    return forks.computeIfAbsent(table, compactor::fork);
  }

  /** Applies one piece of an index's entries. */
  public void apply(EntryWrites entries, long commit) {
    apply(entries.writes(), CommitClock.ofEntries(commit));
  }

  /** Applies one piece, perhaps later. Its rows must stay as they are. */
  void apply(List<TableWrite> piece, Stamp stamp) {
    List<Fork> targets = piece.stream().map(write -> of(write.table())).toList();
    long size = piece.stream()
        .mapToLong(write -> COPIES * write.rows().rows().byteSize())
        .sum();
    writer.run(size, () -> {
      written.addAll(targets);
      for (int i = 0; i < targets.size(); i++) {
        targets.get(i).apply(piece.get(i).rows(), stamp);
      }
      flushIfFull();
    });
  }

  private void flushIfFull() {
    long bytes = written.stream().mapToLong(Fork::deltaBytes).sum();
    long needed = COPIES * bytes;
    boolean granted = budget.tryReserve(MemoryBudget.Use.COMMITS, needed - reserved);
    if (!granted) {
      budget.reserve(MemoryBudget.Use.COMMITS, needed - reserved);
    }
    reserved = needed;
    if (bytes > (granted ? maxDeltaBytes : maxDeltaBytes / LEAST_FRACTION)) {
      flushWritten();
    }
  }

  void flush() {
    writer.awaitAll();
    flushWritten();
  }

  private void flushWritten() {
    written.forEach(Fork::flush);
    written.clear();
    release();
  }

  /** As {@link Compactor#attach}. */
  public void attach(Consumer<Runnable> commit) {
    flush();
    if (!forks.isEmpty()) {
      compactor.attach(forks.values(), commit);
    }
  }

  private void release() {
    budget.release(MemoryBudget.Use.COMMITS, reserved);
    reserved = 0;
  }

  @Override
  public void close() {
    writer.close();
    budget.release(MemoryBudget.Use.COMMITS, workBytes);
    release();
    forks.values().forEach(Fork::close);
  }
}
