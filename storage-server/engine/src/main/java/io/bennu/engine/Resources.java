package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.compaction.Maintenance;
import io.bennu.engine.compaction.Sizes;
import java.util.function.LongSupplier;

/**
 * What the databases of one process share, so that ten of them need no more memory than one.
 *
 * @param maxCommitBytes a commit is held about four times over while it is applied
 */
record Resources(
    PartCache cache,
    Maintenance maintenance,
    Sizes sizes,
    long maxCommitBytes,
    LongSupplier wallMillis) {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final long MAX_DELTA_BYTES = 1L << 30;

  static final Resources SHARED = new Resources(
      new PartCache(HEAP * 2 / 5),
      new Maintenance(Math.min(HEAP / 5, MAX_DELTA_BYTES)),
      Sizes.DEFAULT,
      Math.min(HEAP / 7, Commit.MAX_BYTES),
      System::currentTimeMillis);
}
