package io.bennu.engine;

import io.bennu.api.memory.MemoryBudget;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.compaction.Maintenance;
import io.bennu.engine.compaction.Sizes;
import java.util.function.LongSupplier;

/** What the databases of one process share, so that ten of them need no more memory than one. */
record Resources(
    PartCache cache,
    Maintenance maintenance,
    Sizes sizes,
    CommitMemory.Pool commitMemory,
    LongSupplier wallMillis) {
  static final Resources SHARED = new Resources(
      new PartCache(MemoryBudget.PROCESS),
      new Maintenance(MemoryBudget.PROCESS),
      Sizes.DEFAULT,
      new CommitMemory.Pool(MemoryBudget.PROCESS),
      System::currentTimeMillis);

  MemoryBudget budget() {
    return cache.budget();
  }
}
