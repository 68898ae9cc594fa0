package io.bennu.engine;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.Damage;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.commit.CommitRecord;
import io.bennu.engine.compaction.ReplayFlush;
import io.bennu.engine.disk.Log;
import java.util.concurrent.atomic.AtomicLong;

/** Rebuilds the deltas from the log when a database opens. */
final class LogReplay {
  private final Catalog catalog;
  private final Resources resources;
  private final ReplayFlush flush;
  private long lastCommit;
  private long deltaBytes;

  private LogReplay(Catalog catalog, Resources resources, ReplayFlush flush) {
    this.catalog = catalog;
    this.resources = resources;
    this.flush = flush;
  }

  /**
   * Counts the commits in the log, and returns the last, or 0. The cache leaves room for the deltas
   * meanwhile, and they are written out if they pass their limit, as when a larger heap wrote the
   * log.
   */
  static long run(
      Log log, Catalog catalog, Resources resources, ReplayFlush flush, AtomicLong count) {
    LogReplay replay = new LogReplay(catalog, resources, flush);
    resources.budget().reserve(MemoryBudget.Use.DELTAS, Log.REPLAY_BYTES);
    try {
      log.replay(record -> {
        replay.apply(record);
        count.incrementAndGet();
      });
      return replay.lastCommit;
    } catch (OutOfMemoryError e) {
      throw SqlError.OUT_OF_MEMORY.with(
          "The heap is too small for a commit in the database's log. Nothing is lost: open it with a larger -Xmx.",
          e);
    } finally {
      resources.budget().release(MemoryBudget.Use.DELTAS, Log.REPLAY_BYTES + replay.deltaBytes);
    }
  }

  private void apply(ByteReader record) {
    long commit;
    try {
      commit = CommitRecord.replay(record, catalog, (tablet, bytes) -> grow(bytes));
    } catch (RuntimeException e) {
      throw Damage.in(
          lastCommit == 0
              ? "The log's first record"
              : "The log's record after commit " + Long.toHexString(lastCommit),
          e);
    }
    lastCommit = Math.max(lastCommit, commit);
    if (deltaBytes > resources.maintenance().deltaLimit()) {
      flush.run(lastCommit);
      grow(-deltaBytes);
    }
  }

  private void grow(long bytes) {
    deltaBytes += bytes;
    resources.budget().reserve(MemoryBudget.Use.DELTAS, bytes);
  }
}
