package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.access.Caller;
import io.bennu.api.activity.TrackedSession;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.ddl.DdlRules;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.guard.DdlJudge;
import io.bennu.api.guard.GuardedStore;
import io.bennu.api.plan.Plan;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.compaction.Depth;
import io.bennu.exec.spill.OpenAccounts;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One session with an {@link Engine}. */
final class Session implements Store {
  final SessionMeasures measures = new SessionMeasures();

  private final Engine engine;
  private final Catalog catalog;
  private final Caller caller;
  private final TrackedSession activity;
  private final Access access;
  private final Readers.Pins pins;
  private final SessionWrites writes;
  private final SessionEstimates estimates;
  private final Runnable onClose;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** The query that is inside a call, for {@link #cancel}. */
  private final OpenAccounts accounts = new OpenAccounts();

  private final AtomicReference<@Nullable RunningQuery> running = new AtomicReference<>();

  private volatile boolean holdsTableLock;

  /** Made at first use. */
  private volatile @Nullable Administration administration;

  Session(Engine engine, Caller caller, Runnable onClose) {
    this.caller = caller;
    this.engine = engine;
    this.catalog = engine.parts().catalog();
    this.access = new Access(catalog, caller.tenant());
    this.activity = engine.sessions().track(caller);
    this.pins = engine.parts().readers().newSession(activity::isCancelled);
    this.writes = new SessionWrites(engine, access, pins);
    this.estimates = new SessionEstimates(engine.statistics(), access, pins);
    this.onClose = onClose;
    activity.show(new SessionHandle(this, pins));
  }

  @Override
  public TrackedSession activity() {
    return activity;
  }

  @Override
  public String databaseId() {
    return engine.id();
  }

  @Override
  public boolean isRemote() {
    return engine.cluster() != null;
  }

  @Override
  public String viewpoint() {
    return caller.tenant().isEmpty() ? "" : ":" + caller.tenant();
  }

  @Override
  public Optional<TableSchema> table(TableName name, long before) {
    settle(before);
    return catalog
        .find(name, before)
        .filter(table -> isShown(table.id()))
        .map(table -> access.show(table.definition().asOf(before)));
  }

  @Override
  public Optional<TableSchema> lastNamed(TableName name, long before) {
    catchUp();
    return catalog.lastNamed(name, before).map(access::show);
  }

  @Override
  public List<TableSchema> tables(long before, NameSearch search) {
    settle(before);
    return catalog.schemas(before, search).stream()
        .filter(table -> !engine.definer().drafts().has(table.id()))
        .map(access::show)
        .toList();
  }

  private boolean isShown(long tableId) {
    return !engine.definer().drafts().isHiddenFrom(pins, tableId);
  }

  private void catchUp() {
    requireOpen();
    engine.catchUp();
    caller.requireAdmitted();
  }

  private void settle(long before) {
    catchUp();
    if (before != ReadView.UNBOUNDED) {
      engine.parts().timeline().settle(before);
    }
  }

  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    catchUp();
    return access.object(kind, name);
  }

  @Override
  public List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search) {
    catchUp();
    return access.objects(kind, search);
  }

  @Override
  public List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
    catchUp();
    return access.tenantObjects(kind);
  }

  @Override
  public List<Index> indexes(long tableId) {
    catchUp();
    return access.indexes(tableId);
  }

  @Override
  public long nextValues(long sequenceId, long count) {
    requireOpen();
    return catalog.counters().draw(sequenceId, count, access.tenant());
  }

  @Override
  public long estimateRows(long tableId) {
    requireOpen();
    return estimates.rows(access.table(tableId));
  }

  @Override
  public TableStatistics statistics(long tableId) {
    requireOpen();
    return estimates.statistics(access.table(tableId));
  }

  @Override
  public long define(Ddl ddl, long timestamp) {
    startCall();
    BooleanSupplier cancelled = () -> pins.isCancelled() || isClosed();
    if (DdlRules.edits(ddl.getClass())) {
      engine.definer().define(ddl, caller, timestamp, pins, engine.scratch(cancelled));
    } else if (ddl instanceof Ddl.EndDraft end) {
      engine.definer().endDrafts(pins, end.keep());
    } else if (ddl instanceof Flashback.ToTime flashback) {
      catchUp();
      return new RowRestorer(engine, flashback, caller, pins, writes, cancelled).run(timestamp);
    } else {
      catchUp();
      engine.maintain(
          catalog.reading(() -> {
            new DdlJudge(catalog, caller).requireAllowed(ddl);
            return catalog.require(DdlRules.maintained(catalog, access.tenant(), ddl));
          }),
          ddl instanceof Ddl.Compact ? Depth.MAJOR : Depth.MERGE,
          cancelled);
    }
    return 0;
  }

  @Override
  public AdminReply administer(AdminRequest request) {
    startCall();
    catchUp();
    Administration known = administration;
    if (known == null) {
      known = new Administration(engine, this);
      administration = known;
    }
    return known.run(request, () -> pins.isCancelled() || isClosed());
  }

  @Override
  public Cursor readCells(CellScan scan, ReadView view) {
    startCall();
    settle(view.before());
    return new CellCursor(engine, this, pins, scan, view);
  }

  @Override
  public Mutated mutate(TableName table, List<RowMutation> rows) {
    startCall();
    if (isOwners()) {
      engine.catchUp(); // A guard has done so, before it judged.
    }
    return writes.mutate(table, rows, caller.rights());
  }

  @Override
  public PreparedPlan prepare(Plan plan) {
    requireOpen();
    return new PreparedQuery(engine, this, pins, access.confine(plan));
  }

  @Override
  public Snapshot snapshot() {
    requireOpen();
    return pins.pinVersions();
  }

  @Override
  public Snapshot serializableSnapshot() {
    requireOpen();
    return pins.pinSerializable();
  }

  @Override
  public long commit(Commit commit) {
    startCall();
    return writes.commit(commit);
  }

  @Override
  public Staging stage() {
    startCall();
    return writes.stage();
  }

  @Override
  public OptionalLong lastCommitTimestamp() {
    requireOpen();
    long lastCommitTimestamp = writes.lastTimestamp();
    if (lastCommitTimestamp < 0) {
      return OptionalLong.empty();
    }
    engine.parts().timeline().settleWhole(lastCommitTimestamp + 1);
    return OptionalLong.of(lastCommitTimestamp);
  }

  @Override
  public void check(List<Write> given) {
    startCall();
    writes.check(given);
  }

  @Override
  public void lockTable(long tableId) {
    startCall();
    holdsTableLock = true;
    Table table = access.table(tableId);
    String tenant = access.sharesWithOthers(table) ? access.tenant() : "";
    engine.writer().lockTable(table.id(), tenant, pins);
    if (isClosed()) {
      engine.writer().unlockTable(pins);
    }
  }

  @Override
  public void unlockTable() {
    if (holdsTableLock) {
      holdsTableLock = false;
      engine.writer().unlockTable(pins);
    }
  }

  @Override
  public void ping(Duration timeout) {
    catchUp();
  }

  @Override
  public void cancel() {
    pins.setCancelled(true);
    RunningQuery query = running.get();
    if (query != null) {
      query.cancel();
    }
  }

  /** What its client is given. The database's owner needs no guard. */
  Store guarded() {
    if (isOwners()) {
      return this;
    }
    GuardedStore guard =
        new GuardedStore(this, caller, new SessionCatalog(engine, catalog, access));
    pins.setGuard(guard::requireStillTrusted);
    return guard;
  }

  private boolean isOwners() {
    return caller.user().isEmpty() && caller.client().isEmpty();
  }

  Caller caller() {
    return caller;
  }

  Access access() {
    return access;
  }

  OpenAccounts accounts() {
    return accounts;
  }

  void setRunning(@Nullable RunningQuery query) {
    running.setRelease(query);
    if (holdsTableLock) {
      pins.setWorking(query != null);
    }
  }

  /** Whether the query is inside a call of a statement that CANCEL QUERY has named. */
  boolean isCancelling(RunningQuery query) {
    return activity.isCancelled() && query.equals(running.get());
  }

  boolean isClosed() {
    return closed.get() || engine.isClosed();
  }

  void requireOpen() {
    if (isClosed()) {
      throw SqlError.CONNECTION_CLOSED.with(
          "The " + (closed.get() ? "session" : "database") + " is closed.");
    }
    caller.requireAdmitted();
  }

  /** Begins a call that may wait. An earlier cancel was not meant for it. */
  void startCall() {
    if (pins.isCancelled()) {
      pins.setCancelled(false);
    }
    requireOpen();
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      pins.setCancelled(true);
      unlockTable();
      pins.close();
      accounts.closeAll();
      activity.remove();
      Administration used = administration;
      if (used != null) {
        used.close();
      }
      try {
        engine.definer().endDrafts(pins, false);
      } catch (BennuException ignored) {
        // The database is closed or failing, and drops them when it next opens.
      }
      onClose.run();
    }
  }
}
