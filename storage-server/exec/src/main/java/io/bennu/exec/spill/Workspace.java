package io.bennu.exec.spill;

import io.bennu.api.io.TemporaryFile;
import io.bennu.api.memory.MemoryBudget;
import java.nio.file.Path;

/**
 * Where work gets its memory, and where it puts what does not fit.
 *
 * @param mostHeld no structure that can spill keeps more bytes than this, however many are free
 * @param accounts those that hold memory or files here
 */
public record Workspace(
    MemoryBudget budget, MemoryBudget.Use use, Path folder, long mostHeld, OpenAccounts accounts) {
  /** The system property that sets {@link #mostHeld} for queries. */
  public static final String MOST_HELD = "bennu.spillAbove";

  /** The most threads that share one piece of work: two at least, so all machines run one code. */
  public static final int CORES = Math.max(2, Runtime.getRuntime().availableProcessors());

  private static final int CHUNK_BYTES = 32 << 10;
  private static final int CHUNK_BYTES_PER_COLUMN = 1 << 10;
  private static final int CHUNKS_IN_BUDGET = 128;
  private static final int FRUGAL_FRACTION = 128;

  public Workspace(MemoryBudget budget, MemoryBudget.Use use, Path folder, long mostHeld) {
    this(budget, use, folder, mostHeld, new OpenAccounts());
  }

  public static Workspace forQueries(MemoryBudget budget, Path folder, OpenAccounts accounts) {
    return new Workspace(
        budget,
        MemoryBudget.Use.QUERIES,
        folder,
        Long.getLong(MOST_HELD, Long.MAX_VALUE),
        accounts);
  }

  /** The same, in which no structure grows to need a large part of the heap in one piece. */
  public Workspace frugal() {
    return new Workspace(
        budget, use, folder, Math.min(mostHeld, budget.total() / FRUGAL_FRACTION), accounts);
  }

  /** For queries that have no database folder. */
  public static Workspace temporary() {
    return forQueries(MemoryBudget.PROCESS, TemporaryFile.systemFolder(), new OpenAccounts());
  }

  /** The size of a buffer: as wanted, unless that is much of what may be held. */
  public long bufferBytes(long wanted) {
    return Math.max(1, Math.min(wanted, mostHeld / 4));
  }

  /** The size of the pieces in which rows of so many columns are written and read. */
  public long chunkBytes(int width) {
    long forColumns =
        Math.min((long) CHUNK_BYTES_PER_COLUMN * width, budget.total() / CHUNKS_IN_BUDGET);
    return bufferBytes(Math.max(CHUNK_BYTES, forColumns));
  }
}
