package io.bennu.engine;

import io.bennu.api.io.ByteReader;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.commit.CommitRecord;
import io.bennu.engine.disk.Log;

/** Rebuilds the deltas from the log when a database opens. */
final class LogReplay {
  private final Catalog catalog;
  private final MemoryBudget budget;
  private long lastCommit;
  private long reserved;

  private LogReplay(Catalog catalog, MemoryBudget budget) {
    this.catalog = catalog;
    this.budget = budget;
  }

  /** Returns the last commit in the log, or 0. The cache leaves room for the deltas meanwhile. */
  static long run(Log log, Catalog catalog, MemoryBudget budget) {
    LogReplay replay = new LogReplay(catalog, budget);
    try {
      replay.reserve(Log.REPLAY_BYTES);
      log.replay(replay::apply);
      return replay.lastCommit;
    } finally {
      replay.reserve(-replay.reserved);
    }
  }

  private void apply(ByteReader record) {
    long commit = CommitRecord.replay(record, catalog, (tablet, bytes) -> reserve(bytes));
    lastCommit = Math.max(lastCommit, commit);
  }

  private void reserve(long bytes) {
    reserved += bytes;
    budget.reserve(MemoryBudget.Use.DELTAS, bytes);
  }
}
