package io.bennu.engine.compaction;

import io.bennu.api.activity.Stopwatch;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.compaction.Backlog.Entry;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Decides which tablets of one database to compact, and compacts them one at a time. */
public final class Compactor {
  /** Flushes share one forced write until they have taken this long, or freed this much. */
  private static final long ROUND_NANOS = 100_000_000;

  private static final long ROUND_BYTES = 8 << 20;

  /**
   * Closing leaves a shorter log than this to be replayed, which is quicker than writing it out.
   */
  private static final long QUICK_REPLAY_BYTES = 4 << 20;

  private static final long FORK_POLL_NANOS = 20_000_000;

  private final EngineParts engine;
  private final Sizes sizes;
  private final Maintenance maintenance;
  private final Rewriter rewriter;
  private final Sweeper sweeper;
  private final Backlog backlog;
  private final TabletSwap swap;

  /** Fair, so that a COMPACT TABLE and the background take turns. */
  private final ReentrantLock working = new ReentrantLock(true);

  private boolean closed;

  public Compactor(EngineParts engine, Sizes sizes, Maintenance maintenance) {
    this.engine = engine;
    this.sizes = sizes;
    this.maintenance = maintenance;
    this.swap = new TabletSwap(engine, maintenance::addDeltaBytes);
    this.rewriter = new Rewriter(engine, sizes, swap, maintenance.memory());
    this.backlog = new Backlog(engine.catalog(), sizes, maintenance.memory());
    this.sweeper = new Sweeper(engine, sizes, swap, rewriter, maintenance.memory());
    maintenance.addDeltaBytes(backlog.deltaBytes());
  }

  /**
   * The listener is called before a merge may drop expired rows of a table that has companions,
   * with their stored keys. It may commit, but must wait neither for room nor for a table's lock.
   */
  public void beforeRowsExpire(BiConsumer<Table, KeyRange> listener) {
    rewriter.setBeforeRowsExpire(listener);
  }

  /** Times each compaction of a tablet. */
  public Stopwatch rewrites() {
    return rewriter.stopwatch;
  }

  /** Holds a step of an index's build back while compaction is behind. */
  public void awaitRoom() {
    maintenance.awaitRoom(this, 0);
  }

  /** Called after a tablet's delta has grown. */
  public void grew(Tablet tablet, long bytes) {
    maintenance.addDeltaBytes(bytes);
    if (backlog.isFull(tablet) || isLogLong()) {
      maintenance.request();
    }
  }

  /** Called when a read has lost time on a tablet that is not compacted. */
  public void wasted(Tablet tablet, long nanos) {
    tablet.delta().wastedNanos().addAndGet(nanos);
    if (backlog.isWasteful(tablet)) {
      maintenance.request();
    }
  }

  private boolean isLogLong() {
    return engine.log().byteSize() > sizes.logBytes();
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
        swap.persist();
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
      backlog.largestFirst().stream()
          .filter(each -> each.table().equals(table))
          .forEach(this::flush);
      swap.persist();
      long now = engine.timeline().clock().nowMillis();
      Expiry expiry = new Expiry(table, engine.readers().oldestCommit(), now, false);
      swap.keepJournal(table, expiry.lastExpiredCommit());
      return new Fork(table, expiry, sizes, engine);
    });
  }

  /** For a table that the catalog does not list yet. It drops no version, however old. */
  public Fork forkUnlisted(Table table) {
    long now = engine.timeline().clock().nowMillis();
    return new Fork(table, new Expiry(table, 0, now, false), sizes, engine);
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
      T result = work.get();
      swap.persist();
      return result;
    } finally {
      working.unlock();
    }
  }

  /** Takes one step of the work that is due, and returns whether there was any. */
  boolean compactOneDue() {
    return whileOpen(() -> {
      Optional<Entry> full = backlog.firstFull();
      if (full.isPresent()) {
        return flush(List.of(full.get()), () -> true);
      } else if (isLogLong() && flush(backlog.oldestFirst(), () -> true)) {
        return true;
      }
      Optional<Entry> wasteful =
          maintenance.memory().slowsWriters() ? Optional.empty() : backlog.firstWasteful();
      wasteful.ifPresent(due -> {
        // A merge that fails must not be tried again at once, as flushes stop with each failure.
        due.tablet().delta().wastedNanos().set(0);
        rewriter.rewrite(due.table(), due.tablet(), Depth.MERGE);
      });
      return wasteful.isPresent();
    });
  }

  long largestDeltaBytes() {
    return backlog.all().mapToLong(Entry::bytes).max().orElse(0);
  }

  boolean flushLargest() {
    return whileOpen(() -> flush(backlog.largestFirst(), maintenance.memory()::isFlushDue));
  }

  /** Flushes the first of these tablets, and others for as long as that is wanted in one round. */
  private boolean flush(List<Entry> tablets, BooleanSupplier wanted) {
    long end = System.nanoTime() + ROUND_NANOS;
    long bytes = 0;
    for (Entry entry : tablets) {
      flush(entry);
      bytes += entry.bytes();
      if (bytes >= ROUND_BYTES || System.nanoTime() - end > 0 || !wanted.getAsBoolean()) {
        break;
      }
    }
    return !tablets.isEmpty();
  }

  /** A long flush may have stopped to do this one already. */
  private void flush(Entry entry) {
    if (entry.table().tablets().list().contains(entry.tablet())) {
      rewriter.rewrite(entry.table(), entry.tablet(), Depth.MINOR);
    }
  }

  /** Takes one step to give space back. Returns whether there may be more. */
  public boolean sweep() {
    return whileOpen(() -> {
      engine.log().noteForced();
      engine.entries().reclaimIfDue();
      return sweeper.step();
    });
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

  private boolean whileOpen(BooleanSupplier work) {
    working.lock();
    try {
      return !closed && ifOpen(work::getAsBoolean);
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
          backlog.largestFirst().forEach(this::flush);
        }
        return true;
      } finally {
        maintenance.addDeltaBytes(-backlog.deltaBytes());
        backlog.all().flatMap(entry -> entry.tablet().runs().stream()).forEach(Run::uncache);
        rewriter.deleteAbandoned();
      }
    });
  }
}
