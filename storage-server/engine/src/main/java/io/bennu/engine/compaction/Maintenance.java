package io.bennu.engine.compaction;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The background thread and the {@link DeltaMemory} that any number of databases share. It holds
 * their writers back while compaction is behind.
 */
public final class Maintenance {
  private static final System.Logger LOG = System.getLogger(Maintenance.class.getName());
  private static final long SWEEP_SECONDS = 10;
  /** Sweeping starts no new step after this fraction of its period. */
  private static final int SWEEP_SHARE = 10;

  private static final long MAX_WAIT_NANOS = TimeUnit.MINUTES.toNanos(2);

  /** The thread turns to a sweep that is due at least this often. */
  private static final long TURN_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** The shortest wait. Shorter delays are made up by waiting now and then. */
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private static final long PAUSE_MILLIS = 100;
  private static final long WARNING_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final DeltaMemory memory;
  private final AtomicBoolean requested = new AtomicBoolean();
  private final Set<Compactor> members = ConcurrentHashMap.newKeySet();

  /** Members whose last step failed. They are left alone until the next sweep. */
  private final Map<Compactor, Throwable> failures = new ConcurrentHashMap<>();

  private final ScheduledThreadPoolExecutor thread;
  private @Nullable ScheduledFuture<?> sweeps;
  private @Nullable Object lastWarned;
  private long lastWarnedNanos;

  public Maintenance(MemoryBudget budget) {
    this(new DeltaMemory(budget, budget.limit(MemoryBudget.Use.DELTAS), System::nanoTime));
  }

  /** With memory that no other use competes for. */
  public Maintenance(long maxDeltaBytes) {
    this(new DeltaMemory(new MemoryBudget(Long.MAX_VALUE / 2), maxDeltaBytes, System::nanoTime));
  }

  private Maintenance(DeltaMemory memory) {
    this.memory = memory;
    this.thread = new ScheduledThreadPoolExecutor(1, Maintenance::daemon);
    thread.setKeepAliveTime(2 * SWEEP_SECONDS, TimeUnit.SECONDS);
    thread.allowCoreThreadTimeOut(true);
    thread.setRemoveOnCancelPolicy(true);
  }

  private static Thread daemon(Runnable work) {
    Thread daemon = new Thread(work, "bennu-compaction");
    daemon.setDaemon(true);
    return daemon;
  }

  public synchronized void join(Compactor member) {
    members.add(member);
    if (sweeps == null) {
      sweeps = thread.scheduleWithFixedDelay(
          this::sweep, SWEEP_SECONDS, SWEEP_SECONDS, TimeUnit.SECONDS);
    }
  }

  public synchronized void leave(Compactor member) {
    members.remove(member);
    failures.remove(member);
    if (members.isEmpty() && sweeps != null) {
      sweeps.cancel(false);
      sweeps = null;
    }
  }

  /** The most memory that deltas may take now. */
  public long deltaLimit() {
    return memory.limit();
  }

  DeltaMemory memory() {
    return memory;
  }

  void addDeltaBytes(long bytes) {
    memory.add(bytes);
    if (bytes < 0) {
      wakeWriters();
    } else if (bytes > 0 && memory.isFlushDue()) {
      request();
    }
  }

  /** Has the thread look for work. */
  void request() {
    if (!requested.get() && requested.compareAndSet(false, true)) {
      thread.execute(this::work);
    }
  }

  /** Holds a writer back while compaction is behind. */
  public void awaitRoom(Compactor member, long valueBytes) {
    long delay = memory.delayNanos(valueBytes);
    long ticks =
        delay == 0 ? 0 : (delay + ThreadLocalRandom.current().nextLong(TICK_NANOS)) / TICK_NANOS;
    if (ticks > 0) {
      pause(ticks);
    }
    if (memory.isFullFor(valueBytes)) {
      waitForRoom(member, valueBytes);
    }
  }

  private synchronized void waitForRoom(Compactor member, long valueBytes) {
    // Its cause may be gone, so only a new failure refuses the writer.
    failures.remove(member);
    for (long end = System.nanoTime() + MAX_WAIT_NANOS; memory.isFullFor(valueBytes); ) {
      Throwable failure = failures.get(member);
      if (failure != null || System.nanoTime() - end > 0) {
        SqlError error = failure instanceof BennuException e ? e.error() : SqlError.STORAGE_FAILURE;
        throw error.with("Memory is full of recent writes that could not be moved to disk"
            + (failure == null ? "." : ": " + describe(failure))
            + " Nothing was written. Check the disk and try again.");
      }
      pause(PAUSE_MILLIS);
    }
  }

  /** Waits until a compaction frees memory, but no longer than this. */
  @SuppressWarnings("WaitNotInLoop") // An early return does no harm.
  private synchronized void pause(long millis) {
    request();
    try {
      wait(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlError.CANCELLED.with(
          "Interrupted while waiting for compaction. Nothing was written.", e);
    }
  }

  /** Has the members give space back for a while. The thread does so by itself. */
  public void sweep() {
    failures.clear();
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(SWEEP_SECONDS) / SWEEP_SHARE;
    for (boolean more = true; more && System.nanoTime() - end < 0; work()) {
      more = false;
      for (Compactor member : members) {
        if (!failures.containsKey(member)) {
          more |= attempt(member, member::sweep);
          // One table that cannot be swept must not keep all from being flushed.
          failures.remove(member);
        }
      }
      more &= !memory.slowsWriters();
    }
    for (Compactor member : members) {
      if (member.areFilesDue()) {
        // On a thread of its own, since writers may come to wait for this one.
        daemon(() -> attempt(member, () -> {
              member.shrinkFiles();
              return false;
            }))
            .start();
      }
    }
  }

  private void work() {
    long end = System.nanoTime() + TURN_NANOS;
    for (boolean busy = true; busy; ) {
      requested.set(false);
      if (System.nanoTime() - end > 0) {
        request();
        return;
      }
      busy = memory.isFlushDue() && flushLargest();
      for (Compactor member : members) {
        busy |= attempt(member, member::compactOneDue);
      }
    }
  }

  private boolean flushLargest() {
    return members.stream()
        .filter(member -> !failures.containsKey(member))
        .max(Comparator.comparingLong(Compactor::largestDeltaBytes))
        .map(member -> attempt(member, member::flushLargest))
        .orElse(false);
  }

  private boolean attempt(Compactor member, BooleanSupplier step) {
    try {
      return !failures.containsKey(member) && step.getAsBoolean();
    } catch (RuntimeException | OutOfMemoryError e) {
      if (e instanceof BennuException refusal && refusal.error() == SqlError.CONNECTION_CLOSED) {
        return false;
      }
      failures.put(member, e);
      warn(e);
      return false;
    }
  }

  /** A disk that stays full fails every attempt, so the same error is logged only now and then. */
  private synchronized void warn(Throwable failure) {
    Object kind = failure instanceof BennuException e ? e.error() : failure.getClass();
    if (!kind.equals(lastWarned) || System.nanoTime() - lastWarnedNanos > WARNING_NANOS) {
      lastWarned = kind;
      lastWarnedNanos = System.nanoTime();
      LOG.log(
          System.Logger.Level.WARNING,
          "Compaction failed, and will be tried again. " + describe(failure),
          failure instanceof BennuException ? null : failure);
    }
  }

  private static String describe(Throwable failure) {
    return failure instanceof BennuException
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }

  private synchronized void wakeWriters() {
    notifyAll();
  }
}
