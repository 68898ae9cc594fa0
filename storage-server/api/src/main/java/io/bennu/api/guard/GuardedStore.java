package io.bennu.api.guard;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.access.Caller;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.activity.Activity;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.admin.SightReply;
import io.bennu.api.admin.SightRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Moment;
import io.bennu.api.plan.Plan;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session that does only what its user's grants allow at each call. The store beneath it judges
 * its own {@link AdminRequest}s, and asks {@link DdlJudge} and {@link CellRules} when it has found
 * what a name stands for. An admin's calls pass straight through.
 */
public final class GuardedStore implements Store {
  /** A blind write through a view loses to another writer of its rows this often at most. */
  private static final int MAX_ATTEMPTS = 64;

  private final Store store;
  private final Caller caller;
  private final GuardedCatalog catalog;

  /** The ids of the sequences and identity columns that {@link #sight} is known to allow. */
  private final Set<Long> drawable = new HashSet<>();

  private @Nullable Sight sight;
  private QueryCompiler.Clock clock = new QueryCompiler.Clock(ZoneId.systemDefault(), false);

  /** Whether a conflict of its reads could be about a row that the user may not see. */
  private boolean hiddenReads;

  /** Whether a commit is running that was let through as an admin's. */
  private boolean trusted;

  /** The store's session must be the caller's, with every right. */
  public GuardedStore(Store store, Caller caller, GuardedCatalog catalog) {
    this.store = store;
    this.caller = caller;
    this.catalog = catalog;
  }

  Rights rights() {
    return caller.rights();
  }

  Sight sight() {
    Rights rights = caller.rights();
    if (sight == null || !sight.holdsFor(rights)) {
      sight = new Sight(this, rights, catalog, clock);
      drawable.clear();
    }
    return sight;
  }

  /**
   * Precedes a judgement, as another process may have changed the grants. An admin is spared the
   * round trip: their read catches up before it gives rows, and their commit is asked about again.
   */
  void refresh() {
    if (!isAdmin()) {
      catalog.catchUp();
    }
  }

  /** For a store whose commits learn of other processes' changes only as they are decided. */
  public void requireStillTrusted() {
    if (trusted && !isAdmin()) {
      throw SqlError.NOT_PERMITTED.with("User " + caller.user() + " is no longer an admin.");
    }
  }

  /** Precedes a call that nothing would ask about again, even for an admin. */
  void catchUp() {
    catalog.catchUp();
  }

  void noteHiddenReads() {
    hiddenReads = true;
  }

  private boolean isAdmin() {
    return caller.rights().isAdmin();
  }

  /** The store's own look-up may learn that the user is no longer an admin. */
  private <T> T lookUp(Supplier<T> asAdmin, Supplier<T> asUser) {
    refresh();
    if (isAdmin()) {
      T found = asAdmin.get();
      if (isAdmin()) {
        return found;
      }
    }
    return asUser.get();
  }

  private ShownCatalog shown() {
    return new ShownCatalog(store, sight());
  }

  @Override
  public String databaseId() {
    return store.databaseId();
  }

  @Override
  public String viewpoint() {
    return caller.user() + store.viewpoint();
  }

  @Override
  public boolean isRemote() {
    return store.isRemote();
  }

  @Override
  public Optional<TableSchema> table(TableName name, long before) {
    return lookUp(() -> store.table(name, before), () -> shown().table(name, before));
  }

  @Override
  public Optional<TableSchema> lastNamed(TableName name, long before) {
    Optional<TableSchema> table = store.lastNamed(name, before);
    return isAdmin() ? table : table.flatMap(shown()::show);
  }

  @Override
  public List<TableSchema> tables(long before, NameSearch search) {
    List<TableSchema> all = store.tables(before, search);
    return isAdmin()
        ? all
        : all.stream().map(shown()::show).flatMap(Optional::stream).toList();
  }

  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    return lookUp(() -> store.object(kind, name), () -> shown().object(kind, name));
  }

  @Override
  public List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search) {
    List<CatalogObject> all = store.objects(kind, search);
    return isAdmin() ? all : shown().show(all);
  }

  @Override
  public List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
    return lookUp(() -> store.tenantObjects(kind), () -> shown().tenantObjects(kind));
  }

  @Override
  public List<Index> indexes(long tableId) {
    return lookUp(() -> store.indexes(tableId), () -> shown().indexes(tableId));
  }

  @Override
  public TableStatistics statistics(long tableId) {
    return lookUp(() -> store.statistics(tableId), () -> shown().statistics(tableId));
  }

  @Override
  public long estimateRows(long tableId) {
    return lookUp(() -> store.estimateRows(tableId), () -> shown().estimateRows(tableId));
  }

  @Override
  public long nextValues(long sequenceId, long count) {
    catchUp();
    Sight now = sight();
    if (!now.rights.isAdmin() && !drawable.contains(sequenceId)) {
      requireDrawable(sequenceId, now);
      drawable.add(sequenceId);
    }
    try {
      return store.nextValues(sequenceId, count);
    } catch (BennuException e) {
      throw now.rights.isAdmin() || catalog.object(sequenceId) != null
          ? e
          : Refusals.discreet(e, true);
    }
  }

  /** Whoever may add rows to a table may draw for its identity columns. */
  private void requireDrawable(long id, Sight now) {
    if (catalog.object(id) instanceof Sequence sequence) {
      if (!now.rights.onObject(Privilege.USAGE, sequence)) {
        String what = now.knows(sequence) ? "sequence " + sequence.name() : "that sequence";
        throw Refusals.lacking(now.rights, Privilege.USAGE, what);
      }
      return;
    }
    TableSchema table = catalog.withIdentity(id);
    if (table == null) {
      throw SchemaRules.staleObject();
    } else if (!now.writesSome(Privilege.UPSERT, table)) {
      throw now.refusal(Privilege.UPSERT, table, null);
    }
  }

  @Override
  public long define(Ddl ddl, long timestamp) {
    return store.define(ddl, timestamp);
  }

  @Override
  public AdminReply administer(AdminRequest request) {
    if (request instanceof SightRequest) {
      refresh();
    }
    if (request instanceof SightRequest.OfTables asked) {
      return new SightReply.Tables(!isAdmin() && Lists.any(asked.tableIds(), shown()::isPartial));
    } else if (request instanceof SightRequest.OfShown asked) {
      return new SightReply.Tables(!shown().isShownAsItIs(asked.tableId())
          || asked.grants().version() != rights().stamp());
    } else if (request instanceof SightRequest.SetClock set) {
      clock = new QueryCompiler.Clock(Moment.zoneOf(set.zone()), set.phoenixMode());
      sight = null;
      return AdminReply.DONE;
    } else if (request instanceof SightRequest.BeforeView asked) {
      sight().requireUnwritten(asked.viewId(), asked.writtenTableIds());
      return AdminReply.DONE;
    } else if (request instanceof SightRequest) {
      return new SightReply.Grants(
          new ObjectVersion(ObjectVersion.GRANTS, rights().stamp()));
    }
    return store.administer(request);
  }

  @Override
  public PreparedPlan prepare(Plan plan) {
    return new GuardedPlan(this, store, plan);
  }

  @Override
  public Cursor readCells(CellScan scan, ReadView view) {
    refresh();
    while (true) {
      Sight now = sight();
      CellRead read = new CellRead(store, scan, view.before(), now);
      Cursor cells = store.readCells(read.allowed(), view);
      if (now.holdsFor(now.rights)) {
        return new GuardedCursor(cells, read, this, now.rights, null);
      }
      cells.close(); // The name may have passed to another table meanwhile.
    }
  }

  @Override
  public Mutated mutate(TableName table, List<RowMutation> rows) {
    catchUp();
    if (!isAdmin()) {
      shown().require(table, ReadView.UNBOUNDED);
    }
    return store.mutate(table, rows);
  }

  @Override
  public Snapshot snapshot() {
    return store.snapshot();
  }

  @Override
  public Snapshot serializableSnapshot() {
    return store.serializableSnapshot();
  }

  @Override
  public void check(List<Write> writes) {
    catchUp();
    WriteJudge judge = new WriteJudge(store, false);
    try (judge) {
      store.check(allowed(writes, judge));
    } catch (BennuException e) {
      throw discreet(e, judge);
    }
  }

  @Override
  public long commit(Commit commit) {
    refresh();
    for (int attempt = 1; ; attempt++) {
      trusted = isAdmin();
      WriteJudge judge = new WriteJudge(store, false);
      try (judge) {
        List<Write> writes = allowed(commit.writes(), judge);
        judge.requireTimestamp(commit.timestamp());
        return store.commit(new Commit(writes, commit.timestamp(), commit.reads()));
      } catch (BennuException e) {
        boolean demoted = trusted && e.error() == SqlError.NOT_PERMITTED && !isAdmin();
        boolean lost = e.error() == SqlError.CONFLICT && judge.tookSnapshot();
        if (!(demoted || lost) || attempt == MAX_ATTEMPTS) {
          throw discreet(e, judge);
        }
      } finally {
        trusted = false;
      }
    }
  }

  List<Write> allowed(List<Write> writes, WriteJudge judge) {
    Sight now = sight();
    boolean outdated = false;
    boolean regranted = false;
    for (int i = 0; i < writes.size(); i++) {
      outdated |= now.isOutdated(writes.get(i).via());
      regranted |= now.isRegranted(writes.get(i));
    }
    if (now.rights.isAdmin()) {
      if (!regranted) {
        judge.pass(writes);
        return writes;
      }
      now = new Sight(this, now.rights, catalog, clock); // An admin's does not follow the catalog.
    }
    try {
      return judge.allowed(writes, now, regranted);
    } catch (BennuException e) {
      throw Refusals.orStale(e, outdated);
    }
  }

  BennuException discreet(BennuException failure, WriteJudge judge) {
    boolean hiding = judge.isHiding() || (hiddenReads && failure.error() == SqlError.CONFLICT);
    return sight != null && sight.rights.isAdmin() ? failure : Refusals.discreet(failure, hiding);
  }

  @Override
  public Staging stage() {
    return new GuardedStaging(store, this);
  }

  @Override
  public OptionalLong lastCommitTimestamp() {
    return store.lastCommitTimestamp();
  }

  @Override
  public void lockTable(long tableId) {
    catchUp();
    Sight now = sight();
    if (!now.rights.isAdmin()) {
      TableSchema today = now.today(tableId);
      if (today == null
          || !(now.writesSome(Privilege.UPSERT, today)
              || now.writesSome(Privilege.DELETE, today))) {
        throw now.refusal(Privilege.UPSERT, today, null);
      }
    }
    store.lockTable(tableId);
  }

  @Override
  public void unlockTable() {
    store.unlockTable();
  }

  @Override
  public Activity activity() {
    return store.activity();
  }

  @Override
  public void ping(Duration timeout) {
    store.ping(timeout);
  }

  @Override
  public void cancel() {
    store.cancel();
  }

  @Override
  public void close() {
    store.close();
  }
}
