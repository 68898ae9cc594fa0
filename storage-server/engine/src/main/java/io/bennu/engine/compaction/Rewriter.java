package io.bennu.engine.compaction;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.tablet.Delta;
import io.bennu.engine.tablet.Tablet;
import io.bennu.exec.expiry.Lifetimes;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out compactions, one at a time: cuts a tablet at a commit, rewrites it, and swaps it. */
final class Rewriter {
  /**
   * A rewrite holds each key's hash, in a buffer that doubles, and keeps the delta's old buffers
   * while writers grow new ones. It borrows that memory from the page cache.
   */
  private static final long BYTES_PER_ROW = 24;

  private final EngineParts engine;
  private final Timeline timeline;
  private final Sizes sizes;
  private final TabletSwap swap;
  private volatile BiConsumer<Table, KeyRange> beforeRowsExpire = (table, keys) -> {};

  Rewriter(EngineParts engine, Sizes sizes, TabletSwap swap) {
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
    TabletRewrite.Cut cut = timeline.locked(() -> {
      timeline.requireHealthy();
      return new TabletRewrite.Cut(timeline.clock().lastCommit(), tablet.delta().newRows());
    });
    // Were a commit in the runs of this tablet only, a loss of power could leave half of it.
    timeline.awaitForced(cut.commit());
    engine.blobs().deleteDrafts();
    long oldestRead =
        Math.min(Math.min(cut.commit(), lastSettled), engine.readers().oldestCommit());
    Expiry expiry = new Expiry(table, oldestRead, timeline.clock().nowMillis(), dropsExpired);
    swap.keepJournal(table, expiry.lastExpiredCommit());
    AtomicLong lastId = new AtomicLong(
        table.tablets().list().stream().mapToLong(Tablet::id).max().orElseThrow());
    long borrowed = tablet.delta().byteSize()
        + BYTES_PER_ROW * (tablet.storedRows() + cut.newRows().rowCount());
    engine.blobs().cache().lend(borrowed);
    try {
      List<Tablet> successors = new TabletRewrite(tablet, cut, depth, expiry, sizes, engine.blobs())
          .run(lastId::incrementAndGet);
      BooleanSupplier stillRight = () -> !expiry.mayBeUndone()
          || blocks(tablet).noneMatch(rows -> expiry.isUndoneBy(rows.changes(), cut.commit()));
      return swap.replace(table, tablet, cut.newRows().rowCount(), successors, stillRight)
          ? expiry
          : null;
    } finally {
      engine.blobs().cache().lend(-borrowed);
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
