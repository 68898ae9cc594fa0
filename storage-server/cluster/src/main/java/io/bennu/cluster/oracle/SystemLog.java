package io.bennu.cluster.oracle;

import io.bennu.api.key.Key;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The oracle's lock, and its writes to its region. They are gathered in batches, and whoever waits
 * for one while no other is being written writes it. A batch that fails is written again, as it is,
 * until it succeeds or the region has gone, so nothing is ever in doubt within one oracle.
 */
final class SystemLog {
  private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** Few enough to leave a server's other handlers for the commits that they wait for. */
  private static final int MAX_PARKED = 4;

  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** Written in the order of its fields. The state is one row, so it is the point of no return. */
  private static final class Batch {
    final List<Cell> entries = new ArrayList<>();
    final Map<Key, Cell> state = new HashMap<>();
    final List<Cell> records = new ArrayList<>();
    final List<Cell> garbage = new ArrayList<>();
    final List<Runnable> whenDurable = new ArrayList<>();
    boolean hasRoot;
    boolean force;

    void writeTo(Region region) {
      for (List<Cell> cells : List.of(entries, List.copyOf(state.values()), records)) {
        if (!cells.isEmpty()) {
          region.put(cells, force);
        }
      }
      if (!garbage.isEmpty()) {
        region.delete(garbage);
      }
    }
  }

  final ReentrantLock lock = new ReentrantLock();
  final Root root;

  private final Condition progress = lock.newCondition();
  private final Region region;
  private final LongSupplier nanoTime;
  private @Nullable Batch filling;
  private @Nullable Batch sealed;
  private boolean writing;
  private long writeStartNanos;
  private long queued;
  private long durable;
  private long ownedAtNanos;
  private int parked;

  SystemLog(Region region, Root root, LongSupplier nanoTime) {
    this.region = region;
    this.root = root;
    this.nanoTime = nanoTime;
  }

  private Batch batch() {
    if (filling == null) {
      filling = new Batch();
      queued++;
    }
    return filling;
  }

  void putEntry(Cell cell) {
    batch().entries.add(cell);
  }

  void putState(Cell cell) {
    batch().state.put(Key.wrap(cell.qualifier()), cell);
  }

  /** Stores the root as it will be when the batch is sealed. */
  void putRoot() {
    batch().hasRoot = true;
  }

  void putRecord(long transaction, long commit) {
    batch().records.add(SystemCells.record(transaction, commit));
  }

  void delete(Cell cell) {
    batch().garbage.add(cell);
  }

  void force() {
    batch().force = true;
  }

  /** Runs an action under the lock once all that is queued is durable. */
  void whenDurable(Runnable action) {
    batch().whenDurable.add(action);
  }

  /** The number of the last batch that has anything. */
  long tail() {
    return queued;
  }

  boolean isDurable(long batch) {
    return durable >= batch;
  }

  /** The region was this server's at this time. */
  long ownedAtNanos() {
    return ownedAtNanos;
  }

  void awaitBatch(long batch) {
    await(() -> isDurable(batch));
  }

  /**
   * Waits, without the lock, for something that queued writes will bring about.
   *
   * @throws Again if that takes long
   */
  void await(BooleanSupplier done) {
    for (long left = MAX_WAIT_NANOS; !done.getAsBoolean(); ) {
      if (!writeIfIdle()) {
        long stalled = nanoTime.getAsLong() - writeStartNanos;
        if (left <= 0 || stalled > MAX_WAIT_NANOS) {
          throw new Again(Math.min(MAX_WAIT_NANOS, stalled / 8));
        }
        left = pause(left);
      }
    }
  }

  /**
   * Likewise for something that another front must do.
   *
   * @throws Again also if too many wait already
   */
  void park(BooleanSupplier done) {
    for (long left = parked < MAX_PARKED ? MAX_WAIT_NANOS : 0; !done.getAsBoolean(); ) {
      if (left <= 0) {
        throw new Again(RETRY_NANOS);
      }
      parked++;
      left = pause(left);
      parked--;
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  private long pause(long leftNanos) {
    try {
      return progress.awaitNanos(leftNanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return 0;
    }
  }

  /** Has those who wait look again. */
  void signal() {
    progress.signalAll();
  }

  /** Writes the next batch, without the lock, unless there is none or one is being written. */
  boolean writeIfIdle() {
    if (writing || durable == queued) {
      return false;
    }
    Batch batch = sealed != null ? sealed : seal();
    writeStartNanos = nanoTime.getAsLong();
    writing = true;
    lock.unlock();
    try {
      batch.writeTo(region);
    } catch (RuntimeException e) {
      throw new RegionGone("The oracle cannot write to its region: " + e.getMessage(), e);
    } finally {
      lock.lock();
      writing = false;
      signal();
    }
    sealed = null;
    durable++;
    if (!batch.state.isEmpty() || !batch.records.isEmpty()) {
      ownedAtNanos = writeStartNanos;
    }
    batch.whenDurable.forEach(Runnable::run);
    return true;
  }

  private Batch seal() {
    Batch batch = batch();
    if (batch.hasRoot) {
      putState(SystemCells.state(SystemCells.ROOT, root.toBytes()));
    }
    filling = null;
    sealed = batch;
    return batch;
  }
}
