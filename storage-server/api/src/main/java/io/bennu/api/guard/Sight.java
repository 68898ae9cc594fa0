package io.bennu.api.guard;

import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.BennuException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one user's grants come to in one state of the catalog. Only its session's thread may use it.
 *
 * <p>A view is <em>lent</em> if it has a grant of its own, which reaches rows that the user has no
 * grant on. A grant on its schema does not lend it, since users can make views there themselves.
 */
final class Sight {
  /** The guarded one. */
  final Store session;

  final Rights rights;
  final GuardedCatalog catalog;
  final QueryCompiler.Clock clock;

  private final long changes;
  private final Map<Long, TableSchema> tables = new HashMap<>();
  private final Map<TableName, TableSchema> byName = new HashMap<>();
  private final Map<Long, LentView> lent = new HashMap<>();
  private final Map<Long, WithheldDefaults> defaults = new HashMap<>();

  Sight(Store session, Rights rights, GuardedCatalog catalog, QueryCompiler.Clock clock) {
    this.session = session;
    this.clock = clock;
    this.rights = rights;
    this.catalog = catalog;
    this.changes = catalog.changes();
  }

  @SuppressWarnings("ReferenceEquality") // Rights are the same object until they change.
  boolean holdsFor(Rights today) {
    return today == rights && (rights.isAdmin() || catalog.changes() == changes);
  }

  /** As {@link GuardedCatalog#today}. */
  @Nullable
  TableSchema today(long tableId) {
    return tables.computeIfAbsent(tableId, catalog::today);
  }

  /** The same, of the table that a read with this bound finds under the name. */
  @Nullable
  TableSchema named(TableName name, long before, Store store) {
    Function<TableName, @Nullable TableSchema> find =
        same -> store.table(name, before).map(table -> today(table.id())).orElse(null);
    return before == ReadView.UNBOUNDED ? byName.computeIfAbsent(name, find) : find.apply(name);
  }

  boolean readsWhole(TableSchema today) {
    return rights.onTable(Privilege.SELECT, today);
  }

  /** A key column goes with any family. */
  boolean onColumn(Privilege privilege, TableSchema today, int columnId) {
    Column column = catalog.column(today.id(), columnId);
    if (column == null) {
      return false;
    }
    return column.isKey()
        ? rights.onSomeFamily(privilege, today)
        : rights.onFamily(privilege, today, column.family());
  }

  /** Whether the user may learn the name and type of a column in a table that they know. */
  boolean knowsColumn(TableSchema today, int columnId) {
    Column column = catalog.column(today.id(), columnId);
    return column != null && (column.isKey() || knowsColumnsIn(today, column.family()));
  }

  boolean knowsColumnsIn(TableSchema today, String family) {
    return rights.onFamily(Privilege.SELECT, today, family)
        || rights.onFamily(Privilege.UPSERT, today, family)
        || rights.onTable(Privilege.ALTER, today);
  }

  boolean knowsAllColumns(TableSchema today) {
    return readsWhole(today)
        || rights.onTable(Privilege.UPSERT, today)
        || rights.onTable(Privilege.ALTER, today);
  }

  /** Whether the user may learn that the object exists. */
  boolean knows(CatalogObject object) {
    if (object instanceof Index index) {
      TableSchema table = catalog.ofOrigin(index.tableId());
      CatalogObject view = catalog.object(index.viewId());
      return reads(index)
          || (rights.knows(table)
              && (view == null || knows(view))
              && index.columnIds().allMatch(id -> knowsColumn(table, id)));
    }
    return rights.knows(object);
  }

  /** Whether all that its entries and their order tell is the user's to read. */
  boolean reads(Index index) {
    TableSchema table = catalog.ofOrigin(index.tableId());
    if (index.columnIds().allMatch(id -> onColumn(Privilege.SELECT, table, id))) {
      return true;
    }
    LentView view = lent(index.viewId());
    return view != null && view.lends(Privilege.SELECT) && index.columnIds().allMatch(view::shows);
  }

  /** Null unless the id is that of a lent {@link TableView}. */
  @Nullable
  LentView lent(long viewId) {
    return lent.computeIfAbsent(
        viewId,
        id -> catalog.object(id) instanceof TableView view
                && Lists.any(Privilege.ON_ROWS, privilege -> rights.onView(privilege, view))
            ? new LentView(view, this)
            : null);
  }

  /** The lent view of the table that a scan or a write came through, or null. */
  @Nullable
  LentView lentOnWay(List<ObjectVersion> via, TableSchema today) {
    for (ObjectVersion step : via) {
      LentView view = lent(step.id());
      if (view != null && view.tableId() == today.originId()) {
        return view;
      } else if (view == null && catalog.object(step.id()) == null) {
        break; // What follows the views is only what else the plan rests on.
      }
    }
    return null;
  }

  /** Whether the store runs the view's query, of which the user learns only the result. */
  boolean isSealed(QueryView view) {
    return rights.onView(Privilege.SELECT, view) && !readsAllOf(view);
  }

  /** Whether the user's other grants cover all that the view is made of, at any depth. */
  private boolean readsAllOf(QueryView view) {
    Set<Long> seen = new HashSet<>();
    Deque<Long> left = new ArrayDeque<>(List.of(view.id()));
    while (!left.isEmpty()) {
      long id = left.pop();
      CatalogObject object = catalog.object(id);
      if (object == null ? !readsWhole(catalog.ofOrigin(id)) : !knows(object)) {
        return false;
      }
      sourcesOf(object).filter(seen::add).forEach(left::push);
    }
    return true;
  }

  /** Refuses a read of a granted view, if at any depth it reads the rows of one of the tables. */
  void requireUnwritten(long viewId, List<Long> writtenTableIds) {
    if (!(catalog.object(viewId) instanceof QueryView view)
        || !rights.onView(Privilege.SELECT, view)) {
      return; // The read itself is refused.
    }
    Set<Long> read = new HashSet<>();
    Deque<Long> left = new ArrayDeque<>(List.of(viewId));
    while (!left.isEmpty()) {
      CatalogObject object = catalog.object(left.pop());
      if (!(object instanceof ChangeCapture)) { // A feed never has uncommitted writes.
        sourcesOf(object).filter(read::add).forEach(left::push);
      }
    }
    for (long id : writtenTableIds) {
      TableSchema written = catalog.today(id);
      if (written != null && read.contains(written.originId())) {
        throw Refusals.uncommitted("View " + view.name());
      }
    }
  }

  /** The ids of the tables and objects that a view names. None for anything else. */
  static Stream<Long> sourcesOf(@Nullable CatalogObject object) {
    if (object instanceof QueryView view) {
      return view.dependencies().stream().map(QueryView.Dependency::id);
    } else if (object instanceof ChangeCapture capture) {
      return Stream.of(capture.parentId());
    }
    return object instanceof TableView view ? Stream.of(view.parentId()) : Stream.empty();
  }

  /** Whether the user may write rows of the table in this way, directly or through a view. */
  boolean writesSome(Privilege privilege, TableSchema today) {
    return rights.onSomeFamily(privilege, today)
        || lending(privilege, today).findAny().isPresent();
  }

  private Stream<LentView> lending(Privilege privilege, TableSchema today) {
    return rights
        .grantedIds()
        .flatMap(id -> Stream.ofNullable(lent(id)))
        .filter(view -> view.tableId() == today.originId() && view.lends(privilege));
  }

  /** Whether the user adds rows to the table, but leaves this column's default to the store. */
  boolean isWithheld(Column column, TableSchema today) {
    return WithheldDefaults.isGenerated(column)
        && !rights.onFamily(Privilege.UPSERT, today, column.family())
        && writesSome(Privilege.UPSERT, today)
        && lending(Privilege.UPSERT, today).noneMatch(view -> view.shows(column.id()));
  }

  WithheldDefaults defaults(TableSchema today) {
    return defaults.computeIfAbsent(
        today.originId(), id -> new WithheldDefaults(catalog.ofOrigin(id), this));
  }

  /**
   * Whether a plan was made under other grants. Refuses it as stale if its meaning rests on them.
   */
  boolean isOutdated(List<ObjectVersion> via) {
    boolean outdated = false;
    for (int i = 0; i < via.size(); i++) {
      ObjectVersion step = via.get(i);
      if (step.id() == ObjectVersion.GRANTS && step.version() != rights.stamp()) {
        throw SchemaRules.staleObject();
      }
      outdated |= step.id() == ObjectVersion.GRANTS_IF_REFUSED && step.version() != rights.stamp();
    }
    return outdated;
  }

  /**
   * Whether its rows were made under other grants, which may have left any default to the store.
   */
  boolean isRegranted(Write write) {
    List<ObjectVersion> via = write.via();
    ObjectVersion last = via.isEmpty() ? null : via.get(via.size() - 1);
    return last != null
        && last.id() == ObjectVersion.GRANTS_OF_ROWS
        && last.version() != rights.stamp();
  }

  /** Names the lent view or else the table, if the user knows it. */
  BennuException refusal(Privilege needed, @Nullable TableSchema today, @Nullable LentView view) {
    if (view != null) {
      String what = view.lends(needed) ? "the table of view " : "view ";
      return Refusals.lacking(rights, needed, what + view.name());
    } else if (today == null || !rights.knows(today)) {
      return Refusals.lacking(rights, needed, "a table that the statement uses");
    }
    return Refusals.lacking(rights, needed, today);
  }
}
