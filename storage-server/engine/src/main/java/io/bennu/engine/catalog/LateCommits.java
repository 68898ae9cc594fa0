package io.bennu.engine.catalog;

import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The commits that show later than their numbers say. A large commit takes its number when it
 * starts to write, and other tables' commits pass it. A snapshot that was taken meanwhile must go
 * on reading the large commit's tables as they were before it. Any thread may call it.
 */
public final class LateCommits {
  private static final long CANCEL_POLL_MILLIS = 50;
  private static final long RUNNING = Long.MAX_VALUE;

  /** One such commit. No other writes its tables from its number until it has ended. */
  public static final class Span {
    private final long commit;
    private final long millis;
    private final Set<Long> tableIds;
    private volatile long end = RUNNING;

    private Span(long commit, long millis, Set<Long> tableIds) {
      this.commit = commit;
      this.millis = millis;
      this.tableIds = tableIds;
    }

    private boolean holds(long snapshot) {
      return commit <= snapshot && snapshot < end;
    }
  }

  private volatile List<Span> spans = List.of();

  /** Call before the commit's number is published. */
  public synchronized Span begin(long commit, long millis, Set<Long> tableIds) {
    Span span = new Span(commit, millis, tableIds);
    spans = Stream.concat(spans.stream(), Stream.of(span)).toList();
    return span;
  }

  /** Call before the commit from which on it shows is published. With its own, it wrote nothing. */
  public synchronized void end(Span span, long showsFrom) {
    span.end = showsFrom;
    notifyAll();
  }

  /** The last commit to a table that a snapshot sees. */
  long seenAt(long tableId, long snapshot) {
    Span span = find(tableId, snapshot);
    return span == null ? snapshot : span.commit - 1;
  }

  /**
   * The same for a read of the past. If the late commit is dated below its bound, the read waits
   * for that and sees it, as any later read with that bound will.
   */
  long seenAt(long tableId, long snapshot, long before, BooleanSupplier cancelled) {
    Span span = find(tableId, snapshot);
    if (span == null) {
      return snapshot;
    } else if (before <= span.millis) {
      return span.commit - 1;
    }
    await(span, cancelled);
    return snapshot;
  }

  private @Nullable Span find(long tableId, long snapshot) {
    List<Span> all = spans;
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).holds(snapshot) && all.get(i).tableIds.contains(tableId)) {
        return all.get(i);
      }
    }
    return null;
  }

  private synchronized void await(Span span, BooleanSupplier cancelled) {
    while (span.end == RUNNING) {
      try {
        wait(CANCEL_POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
        throw SqlError.CANCELLED.with(
            "Cancelled while waiting for a large commit that is dated before the time to read.");
      }
    }
  }

  /** The oldest commit that is read of any table, given the oldest snapshot that is or will be. */
  public long oldestSeen(long oldestSnapshot) {
    if (spans.isEmpty()) {
      return oldestSnapshot;
    }
    synchronized (this) {
      spans = spans.stream().filter(span -> span.end > oldestSnapshot).toList();
      return spans.stream().mapToLong(span -> span.commit - 1).reduce(oldestSnapshot, Math::min);
    }
  }
}
