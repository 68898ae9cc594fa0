package io.bennu.engine.compaction;

import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.memory.MemoryBudget.Use;
import io.bennu.engine.tablet.Delta;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Counts the memory of deltas. They are written out from half of its limit on. Writers keep a
 * {@link Pace} while that goes on, are slowed further from three quarters on, and stop at the
 * limit. Any thread may call it.
 */
final class DeltaMemory {
  /** More would make flushes no cheaper, and a restart slower. */
  private static final long MAX_BYTES = 512L << 20;

  /** What deltas may hold, as a fraction of the budget, however much other uses have reserved. */
  private static final int ASSURED_FRACTION = 10;

  /** With half of the last quarter left, writing a whole quarter takes this long. */
  private static final double QUARTER_NANOS = 400e6;

  /** About what a delta takes for each byte of values. */
  private static final int BYTES_PER_VALUE_BYTE = 3;

  private final Pace pace;
  private final MemoryBudget budget;
  private final long maxBytes;
  private final AtomicLong bytes = new AtomicLong();

  DeltaMemory(MemoryBudget budget, long maxBytes, LongSupplier nanoTime) {
    this.pace = new Pace(nanoTime);
    this.budget = budget;
    this.maxBytes = Math.min(maxBytes, MAX_BYTES);
  }

  /** A negative amount gives memory back. */
  void add(long growth) {
    long total = bytes.addAndGet(growth);
    budget.reserve(Use.DELTAS, growth);
    if (growth < 0) {
      pace.noteFreed();
    } else if (pace.isRunning()) {
      pace.noteWritten(growth, limit() - total);
    }
  }

  Pace pace() {
    return pace;
  }

  /** One delta is written out at this size, so that there is room for the next meanwhile. */
  long tabletLimit() {
    return limit() / 3;
  }

  /** Counts what a compaction needs while it runs. That holds no writer back. */
  void borrow(long working) {
    budget.reserve(Use.DELTAS, working);
  }

  /** It is lower while other uses hold much of the budget. */
  long limit() {
    long available = budget.reserved(Use.DELTAS) + budget.free();
    return Math.min(maxBytes, Math.max(budget.total() / ASSURED_FRACTION, available));
  }

  boolean isFlushDue() {
    return bytes.get() > limit() / 2;
  }

  boolean slowsWriters() {
    return bytes.get() > limit() / 4 * 3;
  }

  /** Whether a commit of so many bytes of values must wait. */
  boolean isFullFor(long valueBytes) {
    long limit = limit();
    return bytes.get() > Math.max(limit / 2, limit - Delta.GROWTH_ROOM * valueBytes);
  }

  /**
   * How long to hold such a commit back. In the last quarter, the delay grows with the inverse
   * square of the room that is left.
   */
  long delayNanos(long valueBytes) {
    long paced = pace.isRunning() ? pace.delayNanos(BYTES_PER_VALUE_BYTE * valueBytes) : 0;
    if (!slowsWriters()) {
      return paced;
    }
    long limit = limit();
    double quarter = limit / 4.0;
    double left = Math.max(1, limit - bytes.get());
    double steepness = Math.max(0, quarter / left - 1);
    double share = BYTES_PER_VALUE_BYTE * valueBytes / quarter;
    long steep = (long) (QUARTER_NANOS * share * steepness * steepness);
    return Math.min(Pace.MAX_DELAY_NANOS, Math.max(paced, steep));
  }
}
