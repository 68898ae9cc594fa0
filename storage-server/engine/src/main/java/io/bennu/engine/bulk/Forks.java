package io.bennu.engine.bulk;

import io.bennu.api.memory.MemoryBudget;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.compaction.Compactor;
import io.bennu.engine.compaction.Fork;
import io.bennu.engine.constraint.EntryWrites;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The forks that one commit writes, within a bound on their memory. One thread at a time. */
public final class Forks implements AutoCloseable {
  /** Writing a delta out takes about as much memory again. */
  private static final int COPIES = 2;

  private final Compactor compactor;
  private final MemoryBudget budget;
  private final long maxDeltaBytes;
  private final Map<Table, Fork> forks = new HashMap<>();
  private long reserved;

  public Forks(Compactor compactor, MemoryBudget budget, BulkSizes sizes) {
    this.compactor = compactor;
    this.budget = budget;
    this.maxDeltaBytes = sizes.deltaBytes();
  }

  /** Made at the first call, as by {@link Compactor#fork}. */
  public Fork of(Table table) {
    return forks.computeIfAbsent(table, compactor::fork);
  }

  /** Applies one piece of an index's entries. */
  public void apply(EntryWrites entries, long commit) {
    entries.forEach((storage, write) -> of(storage).apply(write, CommitClock.ofEntries(commit)));
    flushIfFull();
  }

  /** Call between two pieces. */
  public void flushIfFull() {
    long bytes = forks.values().stream().mapToLong(Fork::deltaBytes).sum();
    long needed = COPIES * bytes;
    if (bytes <= maxDeltaBytes && budget.tryReserve(MemoryBudget.Use.COMMITS, needed - reserved)) {
      reserved = needed;
    } else {
      flush();
    }
  }

  void flush() {
    forks.values().forEach(Fork::flush);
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
    release();
    forks.values().forEach(Fork::close);
  }
}
