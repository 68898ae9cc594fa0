package io.bennu.engine.compaction;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.tablet.Delta;
import io.bennu.engine.tablet.Tablet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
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

  /** A tablet is merged once this fraction of its rows have expired versions. */
  private static final int EXPIRED_FRACTION = 4;

  /**
   * A rewrite holds each key's hash, in a buffer that doubles, and keeps the delta's old buffers
   * while writers grow new ones. It borrows that memory from the page cache.
   */
  private static final long REWRITE_BYTES_PER_ROW = 24;

  private record Candidate(Table table, Tablet tablet) {}

  private final EngineParts engine;
  private final Sizes sizes;
  private final Maintenance maintenance;
  private final TabletSwap swap;

  /** Fair, so that a COMPACT TABLE and the background take turns. */
  private final ReentrantLock working = new ReentrantLock(true);

  private boolean closed;

  public Compactor(EngineParts engine, Sizes sizes, Maintenance maintenance) {
    this.engine = engine;
    this.sizes = sizes;
    this.maintenance = maintenance;
    this.swap = new TabletSwap(engine, maintenance::addDeltaBytes);
    maintenance.addDeltaBytes(deltaBytes());
  }

  public Sizes sizes() {
    return sizes;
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
      working.lock();
      try {
        if (closed) {
          throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
        } else if (cancelled.getAsBoolean()) {
          throw SqlError.CANCELLED.with("The statement was cancelled. No row was changed.");
        }
        Tablet tablet = table.tablets().holding(start.bytes(), 0, start.bytes().length);
        deferredDeletes |= rewrite(table, tablet, depth);
        start = tablet.range().end();
      } finally {
        working.unlock();
      }
    }
    return deferredDeletes;
  }

  /** Does one compaction that is due, and returns whether there was one. */
  boolean compactOneDue() {
    return whileOpen(() -> {
      Candidate due = candidates()
          .filter(candidate -> isFull(candidate.tablet) || isWasteful(candidate.tablet))
          .findFirst()
          .orElse(null);
      if (due == null) {
        return engine.log().byteSize() > sizes.logBytes()
            && flushBest(tablet -> -tablet.delta().firstCommit());
      }
      rewrite(due.table, due.tablet, isFull(due.tablet) ? Depth.MINOR : Depth.MERGE);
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
    best.ifPresent(candidate -> rewrite(candidate.table, candidate.tablet, Depth.MINOR));
    return best.isPresent();
  }

  /**
   * Gives space back: purges the dropped tables whose history has run out, merges tablets that are
   * full of expired versions, and deletes the blobs that no read uses. Returns whether there may be
   * more.
   */
  public boolean sweep() {
    return whileOpen(() -> {
      swap.deleteUnreachable();
      long oldestRead = engine.readers().oldestCommit();
      return engine.catalog().all().stream()
          .anyMatch(table -> sweep(table, expiry(table, oldestRead)));
    });
  }

  private boolean sweep(Table table, Expiry expiry) {
    Definition.Drop drop = table.definition().drop();
    if (drop != null) {
      boolean due = !drop.purged() && expiry.hasExpired(drop.commit());
      if (due) {
        swap.purge(table, drop);
      }
      return due;
    }
    for (Tablet tablet : table.tablets().list()) {
      long rows = tablet.storedRows() + tablet.delta().newRows().rowCount();
      if (expiry.rowsWithExpiredVersions(tablet) > rows / EXPIRED_FRACTION) {
        rewrite(table, tablet, Depth.MERGE);
        return true;
      }
    }
    return false;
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

  private Expiry expiry(Table table, long oldestRead) {
    return new Expiry(
        table.definition(),
        oldestRead,
        engine.timeline().clock().nowMillis(),
        table.tablets().horizon());
  }

  /** Returns {@link Expiry#deferredDeletes}. */
  private boolean rewrite(Table table, Tablet tablet, Depth depth) {
    if (tablet.runs().isEmpty() && tablet.delta().firstCommit() == Delta.EMPTY) {
      tablet.delta().wastedNanos().set(0);
      return false;
    }
    Timeline timeline = engine.timeline();
    TabletRewrite.Cut cut = timeline.locked(() -> {
      timeline.requireHealthy();
      return new TabletRewrite.Cut(timeline.clock().lastCommit(), tablet.delta().newRows());
    });
    // Were a commit in the runs of this tablet only, a loss of power could leave half of it.
    timeline.awaitForced(cut.commit());
    engine.blobs().deleteDrafts();
    Expiry expiry = expiry(table, Math.min(cut.commit(), engine.readers().oldestCommit()));
    AtomicLong lastId = new AtomicLong(
        table.tablets().list().stream().mapToLong(Tablet::id).max().orElseThrow());
    long borrowed = tablet.delta().byteSize()
        + REWRITE_BYTES_PER_ROW * (tablet.storedRows() + cut.newRows().rowCount());
    engine.blobs().cache().lend(borrowed);
    try {
      List<Tablet> successors = new TabletRewrite(tablet, cut, depth, expiry, sizes, engine.blobs())
          .run(lastId::incrementAndGet);
      swap.replace(table, tablet, cut.newRows().rowCount(), successors);
    } finally {
      engine.blobs().cache().lend(-borrowed);
    }
    return expiry.deferredDeletes();
  }

  /** Call once no more commits can come. */
  public void close() {
    whileOpen(() -> {
      closed = true;
      try {
        if (engine.log().byteSize() > QUICK_REPLAY_BYTES) {
          dirty()
              .toList()
              .forEach(candidate -> rewrite(candidate.table, candidate.tablet, Depth.MINOR));
        }
        return true;
      } finally {
        maintenance.addDeltaBytes(-deltaBytes());
        candidates().flatMap(candidate -> candidate.tablet.blobs()).forEach(Blob::uncache);
      }
    });
  }
}
