package io.bennu.exec.spill;

import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.memory.Patience;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The memory and the temporary files of one query, or of one part of it. Any thread may use it.
 *
 * <p>A structure that can spill grows only while it leaves a seventh of its own size free. So one
 * alone gets most of the budget, several settle at equal parts, and some is always left.
 */
public final class MemoryAccount implements AutoCloseable {
  /** Memory is counted in whole units, so that small queries never touch the shared counters. */
  private static final long UNIT = 64 << 10;

  private static final int HELD_PER_FREE = 7;

  /** No structure spills below this size, and none is refused the next. */
  private static final long NEVER_SPILLED = 1 << 20;

  private static final long NEVER_REFUSED = 4 << 20;

  /** Takes back the memory of a cursor that was dropped without being closed. */
  private static final Cleaner CLEANER = Cleaner.create();

  private final Workspace workspace;
  private final Runnable checkCancelled;
  private final AtomicLong held = new AtomicLong();

  /** What all parts of the query hold. */
  private final AtomicLong heldByQuery;

  private final AtomicBoolean queryStalls;

  private final List<SpillFile> files = new ArrayList<>();
  private Cleaner.@Nullable Cleanable release;
  private LongConsumer spilled = bytes -> {};
  private boolean closed;

  /** The check throws if the work should stop. It runs at each read, write and wait. */
  public MemoryAccount(Workspace workspace, Runnable checkCancelled) {
    this(workspace, checkCancelled, new AtomicLong(), new AtomicBoolean());
  }

  private MemoryAccount(
      Workspace workspace,
      Runnable checkCancelled,
      AtomicLong heldByQuery,
      AtomicBoolean queryStalls) {
    this.queryStalls = queryStalls;
    this.workspace = workspace;
    this.checkCancelled = checkCancelled;
    this.heldByQuery = heldByQuery;
  }

  /** An account of the same query, which must be closed on its own. */
  public MemoryAccount part(Runnable partCancelled) {
    MemoryAccount part = new MemoryAccount(workspace, partCancelled, heldByQuery, queryStalls);
    part.spilled = spilled;
    return part;
  }

  /** Before its first file or part: these then tell how many bytes they write to disk. */
  public void tellSpills(LongConsumer listener) {
    spilled = listener;
  }

  public Workspace workspace() {
    return workspace;
  }

  public void checkCancelled() {
    checkCancelled.run();
  }

  /** A new file, which closes with the account if not before. */
  public SpillFile newFile() {
    return register(new SpillFile(workspace, checkCancelled, spilled, null));
  }

  /** Likewise, but it keeps what it is given in memory as long as that is plentiful. */
  public SpillFile newFileInMemory() {
    return register(new SpillFile(workspace, checkCancelled, spilled, new Share("A query")));
  }

  private synchronized SpillFile register(SpillFile file) {
    if (closed) {
      checkCancelled();
      throw new IllegalStateException("the account is closed");
    }
    workspace.accounts().add(this);
    files.removeIf(SpillFile::isClosed);
    files.add(file);
    return file;
  }

  /** Reserves or releases. Unless it is forced, the budget may refuse. */
  private synchronized boolean add(long bytes, boolean forced) {
    MemoryBudget budget = workspace.budget();
    MemoryBudget.Use use = workspace.use();
    if (closed) {
      return true;
    } else if (release == null) {
      workspace.accounts().add(this);
      AtomicLong own = held;
      AtomicLong all = heldByQuery;
      release = CLEANER.register(this, () -> {
        all.addAndGet(-own.get());
        budget.release(use, own.get());
      });
    }
    if (forced) {
      budget.reserve(use, bytes);
    } else if (!budget.tryReserve(use, bytes)) {
      return false;
    }
    held.addAndGet(bytes);
    heldByQuery.addAndGet(bytes);
    return true;
  }

  private long limit() {
    return workspace.budget().limit(workspace.use());
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      if (release != null) {
        release.clean();
      }
      if (release != null || !files.isEmpty()) {
        workspace.accounts().remove(this);
      }
    }
    // Outside the lock, which a file takes while it holds its own.
    files.forEach(SpillFile::close);
  }

  /** The memory of one structure, for one thread at a time. */
  public final class Share {
    private final String user;
    private long counted;
    private long granted;

    /** The user is named in the error, as in "A sort". */
    public Share(String user) {
      this.user = user;
    }

    /** The size that {@link #tryResize} would allow now. */
    public long room() {
      long within = counted + workspace.budget().available(workspace.use());
      long fair = within / (HELD_PER_FREE + 1) * HELD_PER_FREE;
      return Math.min(workspace.mostHeld(), Math.max(NEVER_SPILLED, fair));
    }

    /** Asks for a new size. If that is refused the size stays, and the caller should spill. */
    public boolean tryResize(long bytes) {
      long rounded = bytes / UNIT * UNIT;
      if (bytes > workspace.mostHeld()
          || (rounded > counted && rounded > room())
          || !set(rounded, rounded <= NEVER_SPILLED)) {
        return false;
      }
      granted = rounded;
      return true;
    }

    /**
     * States a size that the structure cannot do without. A small one is never refused, nor is half
     * as much again as was last allowed. For more it may wait, and then fail with
     * {@link SqlError#OUT_OF_MEMORY}.
     */
    public void resize(long bytes) {
      long rounded = bytes / UNIT * UNIT;
      if (!set(rounded, rounded <= Math.max(NEVER_REFUSED, granted + granted / 2))) {
        require(bytes);
      }
    }

    /** Likewise, but no size is assured. */
    public void require(long bytes) {
      long rounded = bytes / UNIT * UNIT;
      if (set(rounded, false)) {
        return;
      }
      long total = heldByQuery.get() - counted + rounded;
      if (total > limit()) {
        throw SqlError.OUT_OF_MEMORY.with(
            "%s cannot spill any further, and takes the query to %d MB of memory. Queries may use %d MB. Make its largest value, group or partition smaller, or give the JVM a larger heap (-Xmx)."
                .formatted(user, total >> 20, limit() >> 20));
      }
      await(rounded);
    }

    /** Of several that would wait for each other, the last gives up at once. */
    private void await(long rounded) {
      // Only the first of a query's threads to wait answers for what the query holds.
      boolean first = queryStalls.compareAndSet(false, true);
      try {
        await(rounded, first ? heldByQuery.get() : 0);
      } finally {
        queryStalls.compareAndSet(first, false);
      }
    }

    private void await(long rounded, long kept) {
      if (!workspace.budget().tryStall(workspace.use(), kept, rounded - counted)) {
        throw SqlError.OUT_OF_MEMORY.with(user + " cannot spill any further, and other queries"
            + " hold the memory that it needs. Try again, or give the JVM a larger heap (-Xmx).");
      }
      try {
        if (!Patience.until(() -> {
          checkCancelled();
          return set(rounded, false);
        })) {
          throw Patience.exhausted(user + " cannot spill any further, and");
        }
      } finally {
        workspace.budget().endStall(workspace.use(), kept);
      }
    }

    /** Takes over what another share of this account holds, as their structures are merged. */
    public void absorb(Share other) {
      counted += other.counted;
      granted += Math.max(other.granted, other.counted);
      other.counted = 0;
      other.granted = 0;
    }

    private boolean set(long rounded, boolean forced) {
      if (rounded != counted && !add(rounded - counted, forced || rounded < counted)) {
        return false;
      }
      counted = rounded;
      return true;
    }
  }
}
