package io.bennu.engine.compaction;

import static java.util.Objects.requireNonNull;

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
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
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

  /** Called after a tablet's delta has grown. */
  public void grew(Tablet tablet, long bytes) {
    maintenance.addDeltaBytes(bytes);
    if (isFull(tablet) || engine.log().byteSize() > sizes.logBytes()) {
      maintenance.request();
    }
  }

  /** Called when a read has lost time on a tablet that is not compacted. */
  public void wasted(Tablet tablet, long nanos) {
    if (tablet.delta().wastedNanos().addAndGet(nanos) > mergeNanos(tablet)) {
      maintenance.request();
    }
  }

  private boolean isFull(Tablet tablet) {
    return tablet.delta().byteSize() > sizes.flushBytes();
  }

  private long mergeNanos(Tablet tablet) {
    return sizes.minWasteNanos()
        + MERGE_NANOS_PER_ROW * (tablet.storedRows() + tablet.delta().newRows().rowCount())
        + MERGE_NANOS_PER_BYTE * (tablet.storedBytes() + tablet.delta().byteSize());
  }

  /** Compacts all that was committed to the table before the call. */
  public void compact(Table table, Depth depth) {
    AtomicReference<Key> next = new AtomicReference<>(Key.MIN);
    for (Key start = Key.MIN; !start.isMax(); start = requireNonNull(next.get())) {
      byte[] key = start.bytes();
      boolean open = whileOpen(() -> {
        Tablet tablet = table.tablets().holding(key, 0, key.length);
        next.set(tablet.range().end());
        return compact(table, tablet, depth);
      });
      if (!open) {
        throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
      }
    }
  }

  /** Does one compaction that is due, and returns whether there was one. */
  boolean compactOneDue() {
    return whileOpen(() -> {
      for (Candidate candidate : candidates().toList()) {
        Tablet tablet = candidate.tablet;
        if (isFull(tablet)) {
          return compact(candidate.table, tablet, Depth.MINOR);
        } else if (tablet.delta().wastedNanos().get() > mergeNanos(tablet)) {
          return compact(candidate.table, tablet, Depth.MERGE);
        }
      }
      return engine.log().byteSize() > sizes.logBytes()
          && flushBest(tablet -> -tablet.delta().firstCommit());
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
    return dirty()
        .max(Comparator.comparingLong(candidate -> score.applyAsLong(candidate.tablet)))
        .map(candidate -> compact(candidate.table, candidate.tablet, Depth.MINOR))
        .orElse(false);
  }

  /** Purges the dropped tables whose history has run out, and deletes blobs that no read uses. */
  public boolean sweep() {
    return whileOpen(() -> {
      for (Table table : engine.catalog().all()) {
        Definition.Drop drop = table.definition().drop();
        if (drop != null
            && !drop.purged()
            && expiry(table, Long.MAX_VALUE, 0).hasExpired(drop.commit())) {
          swap.purge(table, drop);
        }
      }
      swap.deleteUnreachable();
      return false;
    });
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

  private Expiry expiry(Table table, long lastCommit, long horizon) {
    long oldestRead = Math.min(lastCommit, engine.readers().oldestCommit());
    return new Expiry(
        table.definition(), oldestRead, engine.timeline().clock().nowMillis(), horizon);
  }

  private boolean compact(Table table, Tablet tablet, Depth depth) {
    if (tablet.runs().isEmpty() && tablet.delta().firstCommit() == Delta.EMPTY) {
      return true;
    }
    Timeline timeline = engine.timeline();
    TabletRewrite.Cut cut = timeline.locked(() -> {
      timeline.requireHealthy();
      return new TabletRewrite.Cut(timeline.clock().lastCommit(), tablet.delta().newRows());
    });
    // Were a commit in the runs of this tablet only, a loss of power could leave half of it.
    timeline.awaitForced(cut.commit());
    Expiry expiry = expiry(table, cut.commit(), tablet.horizon());
    AtomicLong lastId = new AtomicLong(
        table.tablets().list().stream().mapToLong(Tablet::id).max().orElseThrow());
    List<Tablet> successors = new TabletRewrite(
            tablet,
            cut,
            depth,
            expiry,
            table.definition().current().families(),
            sizes,
            engine.blobs())
        .run(lastId::incrementAndGet);
    swap.replace(table, tablet, cut.newRows().rowCount(), successors);
    return true;
  }

  /** Call once no more commits can come. */
  public void close() {
    whileOpen(() -> {
      closed = true;
      try {
        if (engine.log().byteSize() > QUICK_REPLAY_BYTES) {
          dirty()
              .toList()
              .forEach(candidate -> compact(candidate.table, candidate.tablet, Depth.MINOR));
        }
        return true;
      } finally {
        maintenance.addDeltaBytes(-deltaBytes());
        candidates().flatMap(candidate -> candidate.tablet.blobs()).forEach(Blob::uncache);
      }
    });
  }
}
