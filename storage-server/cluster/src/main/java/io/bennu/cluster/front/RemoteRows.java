package io.bennu.cluster.front;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.plan.Extent;
import io.bennu.api.vector.Batch;
import io.bennu.cluster.read.FragmentFetch;
import io.bennu.cluster.read.FragmentRequest;
import io.bennu.cluster.read.ReadAhead;
import io.bennu.cluster.read.RowFetch;
import io.bennu.cluster.read.RowRequest;
import io.bennu.cluster.read.RowRequest.Since;
import io.bennu.cluster.read.WrittenKeys;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.row.State;
import io.bennu.cluster.wire.FanOut;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.Needs;
import io.bennu.engine.shared.SharedRows;
import io.bennu.exec.operator.FragmentRunner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table's rows, fetched from its regions. */
final class RemoteRows implements SharedRows {
  private static final int SAMPLED_REGIONS = 4;
  private static final int SAMPLED_ROWS = 4 * Batch.MAX_ROWS;

  private final Front front;
  private final Supplier<Table> table;
  private final Needs needs;
  private volatile @Nullable ProbedColumns probedColumns;

  RemoteRows(Front front, long tableId) {
    this(front, () -> front.catalog().get(tableId), Needs.PRESENT);
  }

  RemoteRows(Front front, Supplier<Table> table, Needs needs) {
    this.needs = needs;
    this.front = front;
    this.table = table;
  }

  private Table table() {
    return table.get();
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
    return new RemoteRows(front, table, needs.and(more));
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
    Trial trial = isOfTrial(read) ? Trial.current() : null;
    RowFetch fetch =
        fetch(request(read, trial == null ? read.visibility().commit() : trial.commit()));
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

  private static boolean isOfTrial(Read read) {
    return read.visibility().commit() == Long.MAX_VALUE;
  }

  @Override
  public IntFunction<RowSource> readAhead(List<Read> reads, boolean together) {
    if (reads.isEmpty()
        || isOfTrial(reads.get(0))
        || (reads.size() == 1 && reads.get(0).rowGoal() != Long.MAX_VALUE)) {
      return index -> read(reads.get(index));
    }
    long commit = reads.get(0).visibility().commit();
    ReadAhead<Rows> ahead = new ReadAhead<>(
        reads.size(),
        index -> fetch(request(reads.get(index), commit)),
        reads.get(0).rowGoal(),
        together,
        () -> false);
    return index -> ahead.open(index)::get;
  }

  @Override
  public @Nullable IntFunction<Supplier<@Nullable Batch>> run(
      FragmentRunner.Call call, List<Read> reads, boolean together, BooleanSupplier stopped) {
    if (reads.isEmpty()) {
      return index -> () -> null;
    }
    Visibility seen = reads.get(0).visibility();
    FragmentRequest request = FragmentRequest.of(call, seen, ReadAhead.replyBytes(reads.size()));
    if (request == null) {
      return null;
    }
    String name = front.layout(table()).table();
    IntFunction<ReadAhead.Trips<Batch>> parts = index -> new FragmentFetch(
        front.calls(), name, request(reads.get(index), seen.commit()), call, request);
    return new ReadAhead<>(reads.size(), parts, call.rowGoal(), together, stopped)::open;
  }

  private RowRequest request(Read read, long commit) {
    Table table = table();
    Layout layout = front.layout(table);
    List<Column> columns = read.state();
    State state =
        columns == null ? null : State.of(table, columns, read.visibility().before());
    return request(
        state == null ? layout.allFamilies() : layout.familiesFor(state),
        read.ranges(),
        read.reverse(),
        Since.upTo(commit),
        read.rowGoal(),
        state);
  }

  private RowRequest request(
      List<Integer> families,
      List<KeyRange> ranges,
      boolean reverse,
      Since since,
      long rowGoal,
      @Nullable State state) {
    Table table = table();
    boolean purged = table.isPurged();
    if (purged) {
      table.tablets().horizons().require(table, since.snapshot(), needs);
    }
    return new RowRequest(
        RowRequest.families(front.layout(table), families),
        purged ? List.of() : ranges,
        reverse,
        since.needing(needs),
        (int) Math.max(1, Math.min(Batch.MAX_ROWS, rowGoal)),
        state);
  }

  private RowFetch fetch(RowRequest request) {
    Table table = table();
    return new RowFetch(front.calls(), table, front.layout(table).table(), request);
  }

  private RowFetch fetch(
      List<Integer> families, List<KeyRange> ranges, boolean reverse, Since since, long rowGoal) {

    return fetch(request(families, ranges, reverse, since, rowGoal, null));
  }

  @Override
  public @Nullable Rows probe(Key key) {
    Table table = table();
    Trial trial = Trial.current();
    Trial.Asked asked = trial.of(table);
    List<Column> state = probedColumns(table).state();
    if (!Objects.equals(state, asked.probedState)) {
      asked.probed.clear();
      asked.probedState = state;
    }
    if (!asked.probed.containsKey(key)) {
      asked.expected.add(key);
      List<Key> keys = asked.expected.stream()
          .filter(each -> asked.probed.putIfAbsent(each, Optional.empty()) == null)
          .sorted()
          .toList();
      asked.expected.clear();
      trial.noteKeys(table, keys);
      for (Rows rows : get(keys, state, trial.commit())) {
        trial.noteRows(table, rows);
        for (int row = 0; row < rows.count(); row++) {
          asked.probed.put(
              KeySearch.keyAt(rows.keys(), row), Optional.of(rows.slice(row, row + 1)));
        }
      }
    }
    return requireNonNull(asked.probed.get(key)).orElse(null);
  }

  private Queue<Rows> get(List<Key> keys, @Nullable List<Column> state, long commit) {
    List<KeyRange> ranges = keys.stream().map(KeyRange::only).toList();

    Queue<Rows> found = new ConcurrentLinkedQueue<>();
    List<Runnable> steps = new ArrayList<>();
    for (List<KeyRange> part : KeyRange.cut(ranges, keys.size() > 1 ? starts() : List.of())) {
      steps.add(() -> {
        RowFetch fetch =
            fetch(request(new Read(part, false, state, Visibility.ALL, Batch.MAX_ROWS), commit));
        for (Rows rows = fetch.next(); rows != null; rows = fetch.next()) {
          found.add(rows);
        }
      });
    }
    FanOut.run(steps);
    return found;
  }

  private ProbedColumns probedColumns(Table table) {
    ProbedColumns known = probedColumns;
    if (known == null || !known.stillFit(table)) {
      known = ProbedColumns.of(table);
      probedColumns = known;
    }
    return known;
  }

  @Override
  public void expect(List<Key> keys) {
    Trial.current().of(table()).expected.addAll(keys);
  }

  @Override
  public void dependOnDefinition() {
    Trial.current().of(table());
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

  @Override
  public long seenAt(long snapshot, long before, BooleanSupplier cancelled) {
    return front.earlyCommits().seenAt(table().id(), snapshot, before, cancelled);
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
