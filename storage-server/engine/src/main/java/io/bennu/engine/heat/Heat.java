package io.bennu.engine.heat;

import io.bennu.api.Write;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/**
 * Samples one database's reads and writes, and keeps the last hour's. Any thread may call it. On a
 * busy table, most calls cost one look-up and one random number, and write nothing that is shared.
 */
public final class Heat {
  static final long KEPT_MILLIS = TimeUnit.HOURS.toMillis(1);

  /** One call in this many reads the clock, so that a new period is noticed soon. */
  private static final int CALLS_PER_LOOK = 16;

  private final LongSupplier wallMillis;

  /** For the past periods. The current one may have half as much again. */
  private final long mostBytes;

  private final Deque<Period> past = new ArrayDeque<>();
  private volatile Period current = new Period(0);

  public Heat(LongSupplier wallMillis) {
    this(wallMillis, Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 128));
  }

  Heat(LongSupplier wallMillis, long mostBytes) {
    this.wallMillis = wallMillis;
    this.mostBytes = mostBytes;
  }

  /**
   * Each key and each range counts as one read, but a scan that wants few rows counts only where it
   * begins.
   *
   * @param tenant the session's
   */
  public void read(Table table, String tenant, KeySelection keys, long rowGoal, boolean reverse) {
    Period.Source source = new Period.Source(table.id(), tenant, Operation.READ);
    int count = keys instanceof KeySelection.Points points
        ? points.keys().size()
        : ((KeySelection.Ranges) keys).ranges().size();
    long passed = pass(source, count);
    if (passed == 0 || !table.definition().isNamed()) {
      return;
    }
    if (keys instanceof KeySelection.Points points) {
      offer(source, count, passed, at -> new Touch(points.keys().get(at), null));
      return;
    }
    List<KeyRange> ranges = ((KeySelection.Ranges) keys).ranges();
    if (rowGoal <= Batch.MAX_ROWS) {
      Key first = reverse ? ranges.get(count - 1).end() : ranges.get(0).start();
      offer(source, 1, passed, at -> new Touch(first, first));
    } else {
      offer(
          source,
          count,
          passed,
          at -> new Touch(ranges.get(at).start(), ranges.get(at).end()));
    }
  }

  /** Each row counts as one write, whether or not its commit will succeed. */
  public void wrote(Table table, String tenant, KeyedWrite write) {
    // A lock stands in for a raw table's write, whose cells go to its companions.
    if (write.kind() != Write.Kind.LOCK
        || table.definition().current().options().raw()) {
      wrote(
          table,
          tenant,
          write.rows().size(),
          row -> table.rowKeys().unsalted(KeySearch.keyAt(write.keys(), row)));
    }
  }

  /** Likewise for the cell API. */
  public void wrote(Table table, String tenant, List<RowMutation> rows) {
    wrote(table, tenant, rows.size(), row -> ByteKeys.of(rows.get(row).row()));
  }

  private void wrote(Table table, String tenant, int count, IntFunction<Key> keys) {
    Period.Source source = new Period.Source(table.id(), tenant, Operation.writing(count));
    long passed = pass(source, count);
    if (passed > 0 && table.definition().isNamed()) {
      offer(source, count, passed, at -> new Touch(keys.apply(at), null));
    }
  }

  /** Zero if the call can be ignored; otherwise it had one chance in so many not to be. */
  private long pass(Period.Source source, int count) {
    if (count != 1) {
      return Math.min(count, 1);
    }
    Sample sample = current.samples.get(source);
    long oneIn = sample == null ? 1 : Math.min(sample.weight(), CALLS_PER_LOOK);
    return (ThreadLocalRandom.current().nextInt() & (oneIn - 1)) == 0 ? oneIn : 0;
  }

  void offer(Period.Source source, int count, long passed, IntFunction<Touch> touches) {
    Period period = periodAt(wallMillis.getAsLong());
    long bytes = period.byteSize();
    if (bytes < mostBytes / 2) {
      period.sampleOf(source).offer(count, passed, bytes > mostBytes / 8, touches);
    }
  }

  private Period periodAt(long now) {
    Period period = current;
    return period.start == Period.startOf(now) ? period : begin();
  }

  /** What is dated ahead, by a clock that has since jumped back, goes too. */
  private synchronized Period begin() {
    Period next = new Period(wallMillis.getAsLong());
    if (next.start != current.start) {
      past.addLast(current);
      past.removeIf(
          period -> period.start >= next.start || period.start <= next.start - KEPT_MILLIS);
      shrinkPast();
      current = next;
    }
    return current;
  }

  /** The oldest periods first lose detail, and then go. */
  private void shrinkPast() {
    long excess = past.stream().mapToLong(Period::byteSize).sum() - mostBytes;
    for (Period period : past) {
      excess -= excess > 0 ? period.thin() : 0;
    }
    while (excess > 0 && !past.isEmpty()) {
      excess -= past.removeFirst().byteSize();
    }
  }

  /** Oldest first. The last is the present one. */
  synchronized List<Period> periods() {
    Period present = begin();
    List<Period> all = new ArrayList<>(past);
    all.add(present);
    return all;
  }
}
