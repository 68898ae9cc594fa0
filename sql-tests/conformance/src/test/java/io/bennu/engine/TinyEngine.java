package io.bennu.engine;

import io.bennu.api.Database;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Maintenance;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.disk.Log;
import io.bennu.engine.disk.MemoryStore;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * An engine on a given clock, in which a dozen rows make groups and tablets, and nothing is
 * compacted unless a test asks. It lies in the engine's package to reach those settings.
 */
public final class TinyEngine {
  private static final Sizes SIZES =
      new Sizes(3, 1 << 10, 4, 1 << 20, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 2);

  private static final long MEMORY_BYTES = 1 << 16;

  private final Engine engine;

  private TinyEngine(Engine engine) {
    this.engine = engine;
    engine.resources().maintenance().leave(engine.compactor());
  }

  public static TinyEngine open(Path folder, LongSupplier clock) {
    return open(folder, clock, SIZES, MEMORY_BYTES);
  }

  public static TinyEngine open(Path folder, LongSupplier clock, Sizes sizes, long memoryBytes) {
    return new TinyEngine(Engine.open(folder, resources(clock, sizes, memoryBytes)));
  }

  public static TinyEngine inMemory(LongSupplier clock) {
    return new TinyEngine(
        new Engine(new MemoryStore(), Log.NONE, resources(clock, SIZES, MEMORY_BYTES), () -> {}));
  }

  private static Resources resources(LongSupplier clock, Sizes sizes, long memoryBytes) {
    return new Resources(
        new PartCache(memoryBytes),
        new Maintenance(1L << 30),
        sizes,
        new CommitMemory.Pool(1 << 24),
        clock);
  }

  /** All that a database under steady load may have time for. */
  public void sweepOneStep() {
    engine.compactor().sweep();
  }

  /** With the hidden and the dropped ones. */
  public int tablesInCatalog() {
    return engine.parts().catalog().all().size();
  }

  public Database database() {
    return engine;
  }

  public void compactAll(Depth depth) {
    List.copyOf(engine.parts().catalog().all())
        .forEach(table -> engine.compactor().compact(table, depth));
  }

  /** Does what the background would, until nothing is left to do. */
  public void sweep() {
    for (int steps = 0; engine.compactor().sweep(); steps++) {
      if (steps > 1_000) {
        throw new AssertionError("Sweeping does not come to an end.");
      }
    }
  }
}
