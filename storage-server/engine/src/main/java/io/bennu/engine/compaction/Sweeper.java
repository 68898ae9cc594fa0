package io.bennu.engine.compaction;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.Delta;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * Gives space back, a step at a time, though nobody writes or asks for it. One thread at a time.
 */
final class Sweeper {
  /** The files are rewritten once this fraction of what they hold has been freed. */
  private static final int FREED_FRACTION = 4;

  /** A tablet is being written heavily if its delta has this fraction of what it may. */
  private static final int BUSY_FRACTION = 4;

  private static final int MOST_PURGES = 128;

  private final EngineParts engine;
  private final TabletSwap swap;
  private final Rewriter rewriter;
  private final Sizes sizes;
  private final DeltaMemory memory;
  private final AtomicBoolean filesDue = new AtomicBoolean();
  private long freedBytes;
  private long lastSeenCommit;
  private boolean mayHaveRemains = true;

  Sweeper(EngineParts engine, Sizes sizes, TabletSwap swap, Rewriter rewriter, DeltaMemory memory) {
    this.memory = memory;
    this.engine = engine;
    this.sizes = sizes;
    this.swap = swap;
    this.rewriter = rewriter;
  }

  /**
   * Deletes the blobs that no read uses, and purges and forgets some dropped tables whose history
   * has run out. Then it merges a tablet that has much to drop, or readies the files to shrink.
   * Returns whether there may be more.
   */
  boolean step() {
    boolean allDeleted = swap.deleteUnreachable();
    long newest = engine.timeline().published();
    boolean quiet = newest == lastSeenCommit;
    lastSeenCommit = newest;
    long oldestRead = engine.readers().oldestCommit();
    List<BennuException> failures = new ArrayList<>();
    // Busy tables always have more to sweep, so the dropped ones do not wait their turn.
    boolean purged = free(MOST_PURGES, table -> purge(table, oldestRead), failures);
    mayHaveRemains |= purged;
    try {
      if (mayHaveRemains) {
        engine.catalog().forgetRemains();
        mayHaveRemains = false;
      }
    } catch (BennuException e) {
      failures.add(e);
    }
    if (free(1, table -> sweep(table, oldestRead, newest, quiet), failures) || purged) {
      return true;
    } else if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return quiet && allDeleted && freedBytes > 0 && readyFiles();
  }

  /** Returns whether the work did anything to any table. It stops after so many. */
  private boolean free(int most, Predicate<Table> work, List<BennuException> failures) {
    int done = 0;
    for (Table table : engine.catalog().all()) {
      try {
        if (!table.isForked() && work.test(table) && ++done == most) {
          break;
        }
      } catch (BennuException e) {
        // A damaged table must not keep those after it from giving space back.
        failures.add(e);
      }
    }
    return done > 0;
  }

  private boolean purge(Table table, long oldestRead) {
    boolean due = table.definition().drop() != null
        && claimPurge(
            engine.catalog(), table, oldestRead, engine.timeline().clock().nowMillis());
    if (due) {
      countFreed(
          table, () -> swap.purge(table, requireNonNull(table.definition().drop())));
    }
    return due;
  }

  /** Whether the table was dropped, and its rows may go now. */
  static boolean claimPurge(Catalog catalog, Table table, long oldestRead, long now) {
    Definition.Drop drop = table.definition().drop();
    if (drop == null || drop.purged()) {
      return false;
    }
    Definition.Owner owner = table.definition().owner();
    Table leader = owner == null ? table : catalog.get(owner.tableId());
    return new Expiry(leader, oldestRead, now, true).isPast(drop.commit())
        && (owner == null || leader.isPurged())
        && table.claimPurge(drop);
  }

  private boolean sweep(Table table, long oldestRead, long newest, boolean quiet) {
    if (table.definition().drop() != null) {
      return false;
    }
    long now = engine.timeline().clock().nowMillis();
    Expiry expiry = new Expiry(table, oldestRead, now, true);
    if (table.journal().firstFreeingCommit() <= expiry.lastExpiredCommit()) {
      countFreed(table, () -> swap.keepJournal(table, expiry.lastExpiredCommit()));
      return true;
    }
    Surplus surplus = new Surplus(expiry, newest);
    for (Tablet tablet : table.tablets().list()) {
      // Writers would wait for the merge of such a tablet, and its flushes drop as much.
      boolean busy = !quiet && tablet.delta().byteSize() > memory.tabletLimit() / BUSY_FRACTION;
      if (!busy && surplus.isWorthMerging(tablet)) {
        countFreed(table, () -> rewriter.rewrite(table, tablet, Depth.MERGE));
        return true;
      }
    }
    return false;
  }

  private void countFreed(Table table, Runnable work) {
    long before = byteSize(table);
    work.run();
    freedBytes += Math.max(0, before - byteSize(table));
  }

  /** While commits go on, the log and RocksDB turn their files over by themselves. */
  private boolean readyFiles() {
    if (freedBytes * FREED_FRACTION
        < engine.catalog().all().stream().mapToLong(this::byteSize).sum()) {
      return false;
    }
    for (Table table : engine.catalog().all()) {
      for (Tablet tablet : table.tablets().list()) {
        if (tablet.delta().firstCommit() != Delta.EMPTY) {
          rewriter.rewrite(table, tablet, Depth.MINOR);
          return true;
        }
      }
    }
    filesDue.set(true);
    freedBytes = 0;
    return false;
  }

  /** Shrinks the files if a step has readied them. It may take long, and any thread may call it. */
  void shrinkFiles() {
    if (filesDue.getAndSet(false)) {
      engine.entries().reclaim();
    }
  }

  boolean areFilesDue() {
    return filesDue.get();
  }

  private long byteSize(Table table) {
    long bytes = 0;
    for (Tablet tablet : table.tablets().list()) {
      long archives = tablet.runs().stream()
          .flatMap(run -> run.groups().stream())
          .mapToLong(group -> group.summary().history().archiveCount())
          .sum();
      bytes += tablet.storedBytes() + tablet.delta().byteSize() + archives * sizes.groupBytes();
    }
    return bytes;
  }
}
