package io.bennu.engine.compaction;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.Delta;
import io.bennu.engine.tablet.Tablet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Decides which tablets of one database to compact, and compacts them one at a time. */
public final class Compactor {
  /** Rough costs of a merge. It is due once reads have wasted as much. */
  private static final long MERGE_NANOS_PER_ROW = 300;

  private static final long MERGE_NANOS_PER_BYTE = 3;

  /**
   * Closing leaves a shorter log than this to be replayed, which is quicker than writing it out.
   */
  private static final long QUICK_REPLAY_BYTES = 4 << 20;

  private static final long FORK_POLL_NANOS = 20_000_000;

  private record Candidate(Table table, Tablet tablet) {}

  private final EngineParts engine;
  private final Sizes sizes;
  private final Maintenance maintenance;
  private final Rewriter rewriter;
  private final Sweeper sweeper;
  private final TabletSwap swap;

  /** Fair, so that a COMPACT TABLE and the background take turns. */
  private final ReentrantLock working = new ReentrantLock(true);

  private boolean closed;

  public Compactor(EngineParts engine, Sizes sizes, Maintenance maintenance) {
    this.engine = engine;
    this.sizes = sizes;
    this.maintenance = maintenance;
    this.swap = new TabletSwap(engine, maintenance::addDeltaBytes);
    this.rewriter = new Rewriter(engine, sizes, swap);
    this.sweeper = new Sweeper(engine, sizes, swap, rewriter);
    maintenance.addDeltaBytes(deltaBytes());
  }

  public Sizes sizes() {
    return sizes;
  }

  /**
   * The listener is called before a merge may drop expired rows of a table that has companions,
   * with their stored keys. It may commit, but must wait neither for room nor for a table's lock.
   */
  public void beforeRowsExpire(BiConsumer<Table, KeyRange> listener) {
    rewriter.setBeforeRowsExpire(listener);
  }

  /** Holds a step of bulk work back while compaction is behind, and sooner than other writers. */
  public void awaitRoom() {
    maintenance.giveWay();
    maintenance.awaitRoom(this, 0);
  }

  /** Called after a tablet's delta has grown. */
  public void grew(Tablet tablet, long bytes) {
    maintenance.addDeltaBytes(bytes);
    if (isFull(tablet) || engine.log().byteSize() > sizes.logBytes()) {
      maintenance.request();
    }
  }

  /** Called when a read has lost time on a tablet that is not compacted. */
  public void wasted(Tablet tablet, long nanos) {
    tablet.delta().wastedNanos().addAndGet(nanos);
    if (isWasteful(tablet)) {
      maintenance.request();
    }
  }

  private boolean isFull(Tablet tablet) {
    return tablet.delta().byteSize() > sizes.flushBytes();
  }

  private boolean isWasteful(Tablet tablet) {
    return tablet.delta().wastedNanos().get()
        > sizes.minWasteNanos()
            + MERGE_NANOS_PER_ROW
                * (tablet.storedRows() + tablet.delta().newRows().rowCount())
            + MERGE_NANOS_PER_BYTE * (tablet.storedBytes() + tablet.delta().byteSize());
  }

  /** Compacts all that was committed to the table before the call. */
  public void compact(Table table, Depth depth) {
    compact(table, depth, () -> false);
  }

  /** A cancel stops it between two tablets. */
  public void compact(Table table, Depth depth, BooleanSupplier cancelled) {
    if (compactEachTablet(table, depth, cancelled) && depth == Depth.MAJOR) {
      compactEachTablet(table, depth, cancelled);
    }
  }

  /** Returns whether it left deletes that a second pass can drop. */
  private boolean compactEachTablet(Table table, Depth depth, BooleanSupplier cancelled) {
    boolean deferredDeletes = false;
    for (Key start = Key.MIN; !start.isMax(); ) {
      if (table.isForked()) {
        LockSupport.parkNanos(FORK_POLL_NANOS);
      }
      working.lock();
      try {
        if (closed) {
          throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
        } else if (cancelled.getAsBoolean()) {
          throw SqlError.CANCELLED.with("The statement was cancelled. No row was changed.");
        } else if (table.isForked()) {
          continue;
        }
        Tablet tablet = table.tablets().holding(start.bytes(), 0, start.bytes().length);
        deferredDeletes |= rewriter.rewrite(table, tablet, depth);
        start = tablet.range().end();
      } finally {
        working.unlock();
      }
    }
    return deferredDeletes;
  }

  /**
   * Writes out what the table has in memory, and leaves it alone until the fork is closed. Nobody
   * may write to the table from before the call until then.
   */
  public Fork fork(Table table) {
    return ifOpen(() -> {
      for (Tablet tablet : table.tablets().list()) {
        if (tablet.delta().firstCommit() != Delta.EMPTY) {
          rewriter.rewrite(table, tablet, Depth.MINOR);
        }
      }
      long now = engine.timeline().clock().nowMillis();
      Expiry expiry = new Expiry(table, engine.readers().oldestCommit(), now, false);
      swap.keepJournal(table, expiry.lastExpiredCommit());
      return new Fork(table, expiry, sizes, engine);
    });
  }

  /**
   * Puts flushed forks in their tables' places, durably and all at once.
   *
   * @param commit runs the step that does so under the commit lock, or throws
   */
  public void attach(Collection<Fork> forks, Consumer<Runnable> commit) {
    ifOpen(() -> {
      swap.attach(forks, commit);
      return forks;
    });
  }

  private <T> T ifOpen(Supplier<T> work) {
    working.lock();
    try {
      if (closed) {
        throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
      }
      return work.get();
    } finally {
      working.unlock();
    }
  }

  /** Does one compaction that is due, and returns whether there was one. */
  boolean compactOneDue() {
    return whileOpen(() -> {
      Candidate due = candidates()
          .filter(candidate -> !candidate.table.isForked())
          .filter(candidate -> isFull(candidate.tablet) || isWasteful(candidate.tablet))
          .findFirst()
          .orElse(null);
      if (due == null) {
        return engine.log().byteSize() > sizes.logBytes()
            && flushBest(tablet -> -tablet.delta().firstCommit());
      }
      rewriter.rewrite(due.table, due.tablet, isFull(due.tablet) ? Depth.MINOR : Depth.MERGE);
      return true;
    });
  }

  long largestDeltaBytes() {
    return candidates()
        .mapToLong(candidate -> candidate.tablet.delta().byteSize())
        .max()
        .orElse(0);
  }

  boolean flushLargest() {
    return whileOpen(() -> flushBest(tablet -> tablet.delta().byteSize()));
  }

  private boolean flushBest(ToLongFunction<Tablet> score) {
    Optional<Candidate> best =
        dirty().max(Comparator.comparingLong(candidate -> score.applyAsLong(candidate.tablet)));
    best.ifPresent(candidate -> rewriter.rewrite(candidate.table, candidate.tablet, Depth.MINOR));
    return best.isPresent();
  }

  /** Takes one step to give space back. Returns whether there may be more. */
  public boolean sweep() {
    return whileOpen(sweeper::step);
  }

  boolean areFilesDue() {
    return sweeper.areFilesDue();
  }

  /**
   * Has the files give back what sweeps have freed, if that is much. Compactions go on meanwhile.
   */
  public void shrinkFiles() {
    sweeper.shrinkFiles();
  }

  private Stream<Candidate> candidates() {
    return engine.catalog().all().stream()
        .flatMap(
            table -> table.tablets().list().stream().map(tablet -> new Candidate(table, tablet)));
  }

  private Stream<Candidate> dirty() {
    return candidates().filter(candidate -> candidate.tablet.delta().firstCommit() != Delta.EMPTY);
  }

  private long deltaBytes() {
    return candidates()
        .mapToLong(candidate -> candidate.tablet.delta().byteSize())
        .sum();
  }

  private boolean whileOpen(BooleanSupplier work) {
    working.lock();
    try {
      return !closed && work.getAsBoolean();
    } finally {
      working.unlock();
    }
  }

  /** Call once no more commits can come. */
  public void close() {
    whileOpen(() -> {
      closed = true;
      try {
        if (engine.log().byteSize() > QUICK_REPLAY_BYTES) {
          dirty()
              .toList()
              .forEach(
                  candidate -> rewriter.rewrite(candidate.table, candidate.tablet, Depth.MINOR));
        }
        return true;
      } finally {
        maintenance.addDeltaBytes(-deltaBytes());
        candidates().flatMap(candidate -> candidate.tablet.blobs()).forEach(Blob::uncache);
      }
    });
  }
}
