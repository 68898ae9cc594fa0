package io.bennu.cluster.front;

import static java.util.Objects.requireNonNull;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.plan.Extent;
import io.bennu.api.vector.Batch;
import io.bennu.cluster.read.RowFetch;
import io.bennu.cluster.read.RowRequest;
import io.bennu.cluster.read.RowRequest.Since;
import io.bennu.cluster.read.WrittenKeys;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.wire.FanOut;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.Needs;
import io.bennu.engine.shared.SharedRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table's rows, fetched from its regions. */
final class RemoteRows implements SharedRows {
  private static final int SAMPLED_REGIONS = 4;
  private static final int SAMPLED_ROWS = 4 * Batch.MAX_ROWS;

  private final Front front;
  private final long tableId;
  private final Needs needs;

  RemoteRows(Front front, long tableId) {
    this(front, tableId, Needs.PRESENT);
  }

  private RemoteRows(Front front, long tableId, Needs needs) {
    this.needs = needs;
    this.front = front;
    this.tableId = tableId;
  }

  private Table table() {
    return front.catalog().get(tableId);
  }

  @Override
  public List<Key> starts() {
    Table table = table();
    return table.isPurged()
        ? List.of(Key.MIN)
        : front.calls().regions().starts(front.layout(table).table());
  }

  @Override
  public SharedRows needing(Needs more) {
    return new RemoteRows(front, tableId, needs.and(more));
  }

  @Override
  public void forEachWritten(
      long after,
      LongSupplier upTo,
      long lastCommit,
      BooleanSupplier cancelled,
      Consumer<Written> action) {
    Table table = table();
    if (table.isPurged()) {
      table.tablets().horizons().require(table, Long.MAX_VALUE, needs);
    } else if (!table.isForeign()) {
      WrittenKeys.Search search = new WrittenKeys.Search(
          front.oracle().firstTransactionAfter(after), after, upTo, lastCommit, needs.position());
      WrittenKeys.find(front.calls(), front.layout(table), search, cancelled, action);
    }
  }

  @Override
  public RowSource read(Read read) {
    Table table = table();
    Layout layout = front.layout(table);
    Trial trial = read.visibility().commit() == Long.MAX_VALUE ? Trial.current() : null;
    RowFetch fetch = fetch(
        read.state() == null ? layout.allFamilies() : layout.familiesFor(read.state()),
        read.ranges(),
        read.reverse(),
        Since.upTo(trial == null ? read.visibility().commit() : trial.commit()),
        read.rowGoal());
    if (trial == null) {
      return fetch;
    }
    trial.noteRanges(table, read.ranges());
    return () -> {
      Rows rows = fetch.next();
      if (rows != null) {
        trial.noteRows(table, rows);
      }
      return rows;
    };
  }

  private RowFetch fetch(
      List<Integer> families, List<KeyRange> ranges, boolean reverse, Since since, long rowGoal) {
    Table table = table();
    Layout layout = front.layout(table);
    int maxRows = (int) Math.max(1, Math.min(Batch.MAX_ROWS, rowGoal));
    boolean purged = table.isPurged();
    if (purged) {
      table.tablets().horizons().require(table, since.snapshot(), needs);
    }
    return new RowFetch(
        front.calls(),
        table,
        layout.table(),
        new RowRequest(
            RowRequest.families(layout, families),
            purged ? List.of() : ranges,
            reverse,
            since.needing(needs),
            maxRows));
  }

  @Override
  public @Nullable Rows probe(Key key) {
    Table table = table();
    Trial trial = Trial.current();
    Trial.Asked asked = trial.of(table);
    if (!asked.probed.containsKey(key)) {
      asked.expected.add(key);
      List<Key> keys = asked.expected.stream()
          .filter(each -> asked.probed.putIfAbsent(each, Optional.empty()) == null)
          .sorted()
          .toList();
      asked.expected.clear();
      trial.noteKeys(table, keys);
      for (Rows rows : get(keys, trial.commit())) {
        trial.noteRows(table, rows);
        for (int row = 0; row < rows.count(); row++) {
          asked.probed.put(
              KeySearch.keyAt(rows.keys(), row), Optional.of(rows.slice(row, row + 1)));
        }
      }
    }
    return requireNonNull(asked.probed.get(key)).orElse(null);
  }

  private Queue<Rows> get(List<Key> keys, long commit) {
    List<KeyRange> ranges = keys.stream().map(KeyRange::only).toList();
    List<Integer> families = front.layout(table()).allFamilies();
    Queue<Rows> found = new ConcurrentLinkedQueue<>();
    List<Runnable> steps = new ArrayList<>();
    for (List<KeyRange> part : KeyRange.cut(ranges, keys.size() > 1 ? starts() : List.of())) {
      steps.add(() -> {
        RowFetch fetch = fetch(families, part, false, Since.upTo(commit), Batch.MAX_ROWS);
        for (Rows rows = fetch.next(); rows != null; rows = fetch.next()) {
          found.add(rows);
        }
      });
    }
    FanOut.run(steps);
    return found;
  }

  @Override
  public void expect(List<Key> keys) {
    Trial.current().of(table()).expected.addAll(keys);
  }

  @Override
  public long judgedAt() {
    return Trial.current().commit();
  }

  @Override
  public boolean isWrittenAfter(long commit, List<KeyRange> ranges) {
    Trial trial = Trial.current();
    trial.noteRanges(table(), ranges);
    if (ranges.isEmpty() || trial.commit() <= commit) {
      return false;
    }
    return written(ranges, commit, trial.commit(), 1).next() != null;
  }

  /** The rows that commits after one and up to another wrote, with those versions' markers. */
  RowSource written(List<KeyRange> ranges, long after, long upTo, int rowGoal) {
    Since since = new Since(after, front.oracle().firstTransactionAfter(after), upTo);
    return fetch(List.of(Layout.FIRST), ranges, false, since, rowGoal);
  }

  /** The first rows of a few regions, which stand for the rest by their bytes. */
  @Override
  public Sampled sample(long commit) {
    List<List<KeyRange>> regions = KeyRange.cut(List.of(KeyRange.ALL), starts());
    int count = Math.min(SAMPLED_REGIONS, regions.size());
    List<Integer> families = front.layout(table()).allFamilies();
    Queue<Rows> stretches = new ConcurrentLinkedQueue<>();
    double[] rowsInRegion = new double[count];
    FanOut.run(IntStream.range(0, count)
        .<Runnable>mapToObj(i -> () -> {
          List<KeyRange> region = regions.get(i * regions.size() / count);
          RowFetch fetch = fetch(families, region, false, Since.upTo(commit), Batch.MAX_ROWS);
          rowsInRegion[i] = estimate(fetch, SAMPLED_ROWS / count, stretches);
        })
        .toList());
    double all = Arrays.stream(rowsInRegion).sum() * regions.size() / count;
    long taken = stretches.stream().mapToLong(Rows::count).sum();
    return new Sampled(List.copyOf(stretches), taken == 0 ? 1 : Math.min(1, taken / all));
  }

  @Override
  public List<Extent> extents(long commit) {
    List<List<KeyRange>> regions = KeyRange.cut(List.of(KeyRange.ALL), starts());
    List<Integer> families = front.layout(table()).allFamilies();
    Extent[] extents = new Extent[regions.size()];
    FanOut.run(IntStream.range(0, extents.length)
        .<Runnable>mapToObj(i -> () -> {
          RowFetch fetch =
              fetch(families, regions.get(i), false, Since.upTo(commit), Batch.MAX_ROWS);
          double rows = estimate(fetch, Batch.MAX_ROWS, new ArrayDeque<>());
          extents[i] = new Extent(regions.get(i).get(0), Math.round(rows), fetch.regionBytes());
        })
        .toList());
    return List.of(extents);
  }

  private static double estimate(RowFetch region, int wanted, Queue<Rows> stretches) {
    long rows = 0;
    for (int trip = 0; trip < SAMPLED_REGIONS && rows < wanted && !region.isDone(); trip++) {
      Rows some = region.ask();
      if (some != null) {
        stretches.add(some);
        rows += some.count();
      }
    }
    return region.isDone() || rows == 0
        ? rows
        : rows * Math.max(1, (double) region.regionBytes() / region.bytesRead());
  }
}
