package io.bennu.engine.compaction;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.activity.Stopwatch;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.tablet.Cut;
import io.bennu.engine.tablet.Delta;
import io.bennu.engine.tablet.Tablet;
import io.bennu.exec.expiry.Lifetimes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out compactions, on one thread at a time: cuts a tablet at a commit, rewrites it, and
 * swaps it. While writers are short of memory, a long one stops to flush other tablets.
 */
final class Rewriter {
  /**
   * A rewrite holds each key's hash, in a buffer that doubles, and keeps the delta's old buffers
   * while writers grow new ones.
   */
  private static final long BYTES_PER_ROW = 24;

  /** And a group's rows, its history and its layers, each of them a few times over. */
  private static final long GROUPS_HELD = 16;

  /** A compaction that has written fewer groups than this is not interrupted. */
  private static final int FEW_GROUPS = 16;

  final Stopwatch stopwatch = new Stopwatch();

  private final EngineParts engine;
  private final Timeline timeline;
  private final Sizes sizes;
  private final TabletSwap swap;
  private final DeltaMemory memory;

  /** Those of compactions that came to nothing. */
  private final List<BlobStore> abandoned = new ArrayList<>();

  private boolean interrupted;
  private volatile BiConsumer<Table, KeyRange> beforeRowsExpire = (table, keys) -> {};

  Rewriter(EngineParts engine, Sizes sizes, TabletSwap swap, DeltaMemory memory) {
    this.memory = memory;
    this.engine = engine;
    this.timeline = engine.timeline();
    this.sizes = sizes;
    this.swap = swap;
  }

  void setBeforeRowsExpire(BiConsumer<Table, KeyRange> listener) {
    beforeRowsExpire = listener;
  }

  /** Returns {@link Expiry#deferredDeletes}. */
  boolean rewrite(Table table, Tablet tablet, Depth depth) {
    if (tablet.runs().isEmpty() && tablet.delta().firstCommit() == Delta.EMPTY) {
      tablet.delta().wastedNanos().set(0);
      return false;
    }
    Lifetimes lifetimes = table.definition().lifetimes();
    boolean hasDependents = lifetimes.row().isSet() && !table.companions().isEmpty();
    long lastSettled = Long.MAX_VALUE;
    if (lifetimes.areSet() && depth != Depth.MINOR) {
      // Expiry counts only up to the time of a commit, which no later read or write can precede.
      timeline.commitUnlogged(Commit.CLOCK, stamp -> {});
      lastSettled = timeline.published();
      if (hasDependents) {
        beforeRowsExpire.accept(table, tablet.range());
      }
    }
    Expiry done =
        attempt(table, tablet, depth, lastSettled, !hasDependents || depth != Depth.MINOR);
    return requireNonNull(done != null ? done : attempt(table, tablet, depth, lastSettled, false))
        .deferredDeletes();
  }

  /** Returns null, and changes nothing, if a back-dated write has undone an expiry meanwhile. */
  private @Nullable Expiry attempt(
      Table table, Tablet tablet, Depth depth, long lastSettled, boolean dropsExpired) {
    long started = stopwatch.start();
    Cut cut = swap.cut(tablet);
    // Were a commit in the runs of this tablet only, a loss of power could leave half of it.
    timeline.awaitForced(cut.commit());
    deleteAbandoned();
    long oldestRead =
        Math.min(Math.min(cut.commit(), lastSettled), engine.readers().oldestCommit());
    Expiry expiry = new Expiry(table, oldestRead, timeline.clock().nowMillis(), dropsExpired);
    swap.keepJournal(table, expiry.lastExpiredCommit());
    long borrowed = cut.newRows().byteSize() / 2
        + tablet.delta().byteSize() / 2
        + BYTES_PER_ROW * (tablet.storedRows() + cut.newRows().rowCount())
        + Math.min(tablet.storedBytes(), GROUPS_HELD * sizes.groupBytes());
    BlobStore blobs = engine.blobs().forJob();
    boolean swapped = false;
    AtomicInteger groups = new AtomicInteger();
    memory.borrow(borrowed);
    if (!interrupted) {
      long work = tablet.delta().byteSize() + (depth == Depth.MINOR ? 0 : tablet.storedBytes());
      // A small one is mostly fixed costs, which say nothing of a large one.
      memory.pace().start(depth, work > memory.tabletLimit() / 2 ? work : 0);
    }
    try {
      List<Tablet> successors = new TabletRewrite(
              tablet,
              cut,
              depth,
              expiry,
              sizes,
              blobs,
              () -> relieveWriters(tablet, groups.incrementAndGet()))
          .run(newIds(table));
      BooleanSupplier stillRight = () -> !expiry.mayBeUndone()
          || blocks(tablet).noneMatch(rows -> expiry.isUndoneBy(rows.changes(), cut.commit()));
      swapped = swap.replace(table, tablet, cut, successors, stillRight);
      stopwatch.stop(started);
      return swapped ? expiry : null;
    } finally {
      memory.borrow(-borrowed);
      if (!interrupted) {
        memory.pace().end();
      }
      if (!swapped && table.tablets().list().contains(tablet)) {
        abandoned.add(blobs);
        // At once, as they may be what has filled the disk.
        deleteAbandoned();
      }
    }
  }

  /** Deletes the blobs of compactions that came to nothing. */
  void deleteAbandoned() {
    engine.blobs().deleteDrafts();
    abandoned.forEach(BlobStore::deleteDrafts);
    abandoned.clear();
  }

  /** It looks at the table only when it is asked, as other tablets may split meanwhile. */
  static LongSupplier newIds(Table table) {
    AtomicLong last = new AtomicLong();
    return () -> last.updateAndGet(
        id -> 1 + table.tablets().list().stream().mapToLong(Tablet::id).reduce(id, Math::max));
  }

  private void relieveWriters(Tablet busy, int groupsWritten) {
    if (interrupted || groupsWritten < FEW_GROUPS || !memory.slowsWriters()) {
      return;
    }
    List<Backlog.Entry> others = new Backlog(engine.catalog(), sizes, memory)
        .largestFirst().stream().filter(entry -> !entry.tablet().equals(busy)).toList();
    if (others.stream().mapToLong(Backlog.Entry::bytes).sum() > memory.limit() / 4) {
      interrupted = true;
      try {
        rewrite(others.get(0).table(), others.get(0).tablet(), Depth.MINOR);
      } finally {
        interrupted = false;
      }
    }
  }

  private static Stream<Rows> blocks(Tablet tablet) {
    return Stream.concat(
        Stream.of(tablet.newRows()),
        IntStream.range(0, tablet.runs().size())
            .boxed()
            .flatMap(run -> IntStream.range(0, tablet.runs().get(run).groups().size())
                .mapToObj(group -> tablet.group(run, group))));
  }
}
