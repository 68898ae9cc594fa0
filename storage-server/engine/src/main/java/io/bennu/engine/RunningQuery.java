package io.bennu.engine;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeySelection;
import io.bennu.api.mapping.ForeignSource;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.cell.CellScans;
import io.bennu.engine.cell.Reading;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.scan.FragmentScan;
import io.bennu.engine.scan.ScanContext;
import io.bennu.engine.scan.Scans;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import io.bennu.exec.expiry.Lifetimes;
import io.bennu.exec.expr.ValueMemory;
import io.bennu.exec.operator.FragmentRunner;
import io.bennu.functions.Call;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan: it serves the operators' scans at one commit, which it holds until it ends.
 */
final class RunningQuery
    implements Cursor, FragmentRunner, BooleanSupplier, ObjLongConsumer<Tablet> {
  private record Source(long tableId, Extent extent) {}

  private final PreparedQuery query;
  private final Session session;
  private final Readers.Pin pin;
  private final Visibility visibility;
  private final Map<Long, List<Key>> hidden;

  /** Null until it is needed, unless the query's own pin is that of the newest commit. */
  private Readers.@Nullable Pin newest;

  private Map<Source, TableReader> others = Map.of();
  private volatile @Nullable ValueMemory longRows;
  private volatile ForeignSource.@Nullable Reads foreign;
  private @Nullable Cursor batches;
  private volatile boolean cancelled;
  private volatile boolean ended;

  RunningQuery(PreparedQuery query, ReadView view) {
    this.query = query;
    this.session = query.session;
    this.pin = query.pins.pinTablets((Readers.Pin) view.snapshot());
    this.newest = view.snapshot() == null ? pin : null;
    this.visibility = new Visibility(pin.commit(), view.before());
    this.hidden = view.hidden();
  }

  /** There is one of the extents for each of the query's scans that does not read the present. */
  Cursor start(@Nullable Object[] parameters, List<PreparedExtent.Bound> extents) {
    session.setRunning(this);
    try {
      for (PreparedQuery.Input input : query.present) {
        access().requireCurrent(input.scan().via(), visibility.before());
        requireReadable(input.table(), input.scan().table().version());
        input.table().tabletsToRead(visibility.before());
        if (input.table().definition().lifetimes().areSet()) {
          // Scans start lazily, but expiry is judged at the time when the query opens.
          long unused = pin.millis();
        }
      }
      if (!extents.isEmpty()) {
        openOthers(extents);
      }
      batches = session.measures.compiled(query).openRepeatable(parameters, this, this);
      return this;
    } finally {
      session.setRunning(null);
      if (batches == null) {
        close();
      }
    }
  }

  private void openOthers(List<PreparedExtent.Bound> extents) {
    others = new HashMap<>();
    for (int i = 0; i < extents.size(); i++) {
      Plan.Scan scan = query.others.get(i).scan();
      access().requireCurrent(scan.via(), visibility.before());
      others.put(new Source(scan.table().id(), scan.extent()), extents.get(i).open(this));
    }
  }

  Access access() {
    return session.access();
  }

  /** What the statement's own view sees. */
  Visibility visibility() {
    return visibility;
  }

  /** Refuses a plan that does not fit the table as the statement's own view sees it. */
  void requireReadable(Table table, int plannedVersion) {
    access().requireReadable(table, plannedVersion, visibility.commit(), visibility.before());
  }

  /** The newest commit, whatever the snapshot. It is held too. Only while the query starts. */
  long newestCommit() {
    if (newest == null) {
      newest = query.pins.pinTablets(null);
    }
    return newest.commit();
  }

  /** Has a serializable transaction conflict with later writes to these keys. */
  void noteRead(Table table, KeySelection keys) {
    pin.noteRead(table, keys);
  }

  @Override
  public TableScan scan(
      ScanRequest request, KeySelection keys, long rowGoal, @Nullable BlockFilter blocks) {
    if (!request.extent().isPresent()) {
      return other(request).scan(request, keys, rowGoal, blocks);
    }
    Table table = table(request.table().id()).atCommit(visibility.commit());
    noteRead(table, keys);
    return read(table, visibility, request, shown(table, request, keys), rowGoal, blocks);
  }

  private TableReader other(ScanRequest request) {
    return requireNonNull(others.get(new Source(request.table().id(), request.extent())));
  }

  private KeySelection shown(Table table, ScanRequest request, KeySelection keys) {
    List<Key> own = hidden.isEmpty() ? null : hidden.get(request.table().id());
    return own == null ? keys : HiddenRows.without(keys, own, table, access());
  }

  @Override
  public @Nullable TableScan run(Call call, KeySelection keys) {
    ScanRequest request = call.request();
    if (!FragmentScan.pays(keys)) {
      return null;
    } else if (!request.extent().isPresent()) {
      return ((FragmentRunner) other(request)).run(call, keys);
    }
    Table table = table(request.table().id()).atCommit(visibility.commit());
    TableScan rows = run(table, visibility, call, shown(table, request, keys));
    if (rows != null) {
      noteRead(table, keys);
    }
    return rows;
  }

  /** Runs a fragment on one state of a table, or returns null. */
  @Nullable
  TableScan run(Table table, Visibility view, Call call, KeySelection keys) {
    Visibility seen = seen(table, view);
    if (CellScans.serves(table, call.request(), seen.commit())) {
      return null;
    }
    noteHeat(table, call.request(), keys, call.rowGoal());
    return FragmentScan.start(
        context(table, seen, call.request(), call.rowGoal(), null),
        call,
        keys,
        () -> ended || getAsBoolean());
  }

  Admission admission() {
    return query.admission();
  }

  /** As {@link Table#seenAt}. */
  long seenIn(Table table, long snapshot, long before) {
    return before == ReadView.UNBOUNDED
        ? table.seenAt(snapshot)
        : table.seenAt(snapshot, before, query.engine.parts().timeline().clock()::nowMillis, this);
  }

  /** Scans one state of a table. */
  TableScan read(
      Table table,
      Visibility view,
      ScanRequest request,
      KeySelection keys,
      long rowGoal,
      @Nullable BlockFilter blocks) {
    if (table.isForeign()) {
      TableSchema today = table.definition().current();
      return foreign(today).scan(today, view.before(), request, keys, rowGoal, blocks);
    }
    noteHeat(table, request, keys, rowGoal);
    Visibility seen = seen(table, view);
    if (!CellScans.serves(table, request, seen.commit())) {
      return readDeclared(table, seen, request, keys, rowGoal, blocks);
    }
    return CellScans.start(
        new Reading(seen.commit(), seen.before(), pin::millis, this, this, query.admission()),
        table,
        request,
        keys,
        rowGoal,
        blocks,
        (declared, filter) -> readDeclared(table, seen, declared, keys, rowGoal, filter));
  }

  private void noteHeat(Table table, ScanRequest request, KeySelection keys, long rowGoal) {
    boolean reverse = request.direction() == Plan.Direction.REVERSE;
    query.engine.heat().read(table, access().tenant(), keys, rowGoal, reverse);
  }

  private Visibility seen(Table table, Visibility view) {
    long commit = seenIn(table, view.commit(), view.before());
    return commit == view.commit() ? view : new Visibility(commit, view.before());
  }

  private TableScan readDeclared(
      Table table,
      Visibility seen,
      ScanRequest request,
      KeySelection keys,
      long rowGoal,
      @Nullable BlockFilter blocks) {
    return Scans.start(context(table, seen, request, rowGoal, blocks), keys);
  }

  private ScanContext context(
      Table table,
      Visibility seen,
      ScanRequest request,
      long rowGoal,
      @Nullable BlockFilter blocks) {
    Tablets tablets = table.tabletsToRead(seen.before());
    Visibility judged = judged(table, seen);
    return new ScanContext(
        request,
        tablets,
        table.rowKeys(),
        judged,
        rowGoal,
        blocks,
        this,
        query.admission(),
        this::makeRoomFor);
  }

  private synchronized ForeignSource.Reads foreign(TableSchema view) {
    ForeignSource.Reads reads = foreign;
    if (reads == null) {
      reads = ForeignReads.open(query.engine.parts().catalog(), view, pin, this);
      foreign = reads;
    }
    return reads;
  }

  private synchronized void makeRoomFor(long bytes) {
    ValueMemory memory = longRows;
    if (memory == null) {
      memory = new ValueMemory(query.compiled.workspace(), this);
      longRows = memory;
    }
    memory.makeRoomFor(bytes);
  }

  /** The same view, with the table's TTLs. */
  Visibility judged(Table table, Visibility seen) {
    Lifetimes lifetimes = table.definition().lifetimes();
    return lifetimes.areSet()
        ? Visibility.of(lifetimes, seen.commit(), seen.before(), pin::millis)
        : seen;
  }

  private Table table(long id) {
    return query.present.size() == 1
        ? query.present.get(0).table()
        : query.engine.parts().catalog().get(id);
  }

  @Override
  public void accept(Tablet tablet, long wastedNanos) {
    query.engine.compactor().wasted(tablet, wastedNanos);
  }

  /** Whether the operators should stop. */
  @Override
  public boolean getAsBoolean() {
    return cancelled || session.isClosed() || session.isCancelling(this);
  }

  void cancel() {
    cancelled = true;
  }

  @Override
  public @Nullable Batch next() {
    if (batches == null) {
      return null;
    }
    Batch batch = null;
    session.setRunning(this);
    try {
      session.requireOpen();
      batch = batches.next();
      return batch;
    } finally {
      session.setRunning(null);
      if (batch == null) {
        close();
      }
    }
  }

  @Override
  public void close() {
    ended = true;
    try (pin) {
      if (batches != null) {
        batches.close();
      }
    } finally {
      batches = null;
      if (longRows != null) {
        longRows.close();
      }
      if (foreign != null) {
        foreign.close();
      }
      if (newest != null && newest != pin) {
        newest.close();
      }
    }
  }
}
