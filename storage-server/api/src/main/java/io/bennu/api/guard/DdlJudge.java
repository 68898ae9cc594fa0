package io.bennu.api.guard;

import io.bennu.api.Lists;
import io.bennu.api.access.Caller;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.access.Securable;
import io.bennu.api.admin.AccountRequest;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.api.ddl.CatalogState;
import io.bennu.api.ddl.DdlRules;
import io.bennu.api.ddl.DroppedTable;
import io.bennu.api.ddl.ForeignRules;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges DDL. A store calls it under the lock that keeps its catalog still, and before the rules of
 * {@link DdlRules}, whose errors would tell of hidden things.
 */
public final class DdlJudge {
  private final CatalogState catalog;
  private final Rights rights;
  private final String tenant;

  public DdlJudge(CatalogState catalog, Caller caller) {
    this.catalog = catalog;
    this.rights = caller.rights();
    this.tenant = caller.tenant();
  }

  /** As {@link DdlRules#edit}, if the user may make the whole of that edit. */
  public CatalogEdit edit(long lastId, Ddl ddl) {
    if (rights.isAdmin()) {
      return DdlRules.edit(catalog, tenant, lastId, ddl);
    }
    requireAllowed(ddl);
    CatalogEdit edit;
    try {
      edit = DdlRules.edit(catalog, tenant, lastId, ddl);
    } catch (BennuException e) {
      throw e.error() != SqlError.DEPENDENT_OBJECTS || seesEveryView()
          ? e
          : e.error()
              .with("Another object depends on " + ddl.table()
                  + ". Drop that first, or add CASCADE. An admin is told which.");
    }
    requireAllowedEffects(ddl, edit);
    return edit;
  }

  private boolean seesEveryView() {
    return views().allMatch(rights::knows);
  }

  private Stream<CatalogObject> views() {
    return Stream.concat(
        catalog.objects().list("", CatalogObject.Kind.VIEW, NameSearch.ALL).stream(),
        catalog.objects().listOfTenants(CatalogObject.Kind.VIEW).stream());
  }

  /** Refuses a statement that names what the user may not change in that way. */
  public void requireAllowed(Ddl ddl) {
    if (rights.isAdmin()) {
      return;
    } else if (ddl instanceof ObjectDdl object) {
      requireAllowedOfObject(object);
    } else if (ddl instanceof Ddl.CreateTable
        || ddl instanceof Ddl.DraftTable
        || ddl instanceof RawDdl.Create) {
      requireCreatable(ddl);
    } else if (ddl instanceof Flashback.ToTime) {
      Privilege.ON_ROWS.forEach(privilege -> require(privilege, ddl.table()));
    } else if (ddl instanceof Flashback.ToBeforeDrop revival) {
      requireRevivable(revival);
    } else {
      require(Privilege.ALTER, ddl.table());
    }
    if (ForeignRules.looksOutside(catalog, ddl)) {
      throw Refusals.adminOnly("map an HBase table, or a family that its view does not know");
    } else if (ddl instanceof Ddl.AddColumns add && add.options() != null) {
      require(Privilege.ALTER, add.options().table());
    } else if (ddl instanceof AlterTable.Rename rename
        && !rename.newName().schema().equals(ddl.table().schema())) {
      // The grants on the other schema will cover it.
      Privilege.ON_ROWS.forEach(privilege -> require(privilege, ddl.table()));
      requireOnSchema(Privilege.CREATE, rename.newName().schema());
    }
  }

  /** One that meets a raw table changes how SQL sees that. */
  private void requireCreatable(Ddl ddl) {
    requireOnSchema(Privilege.CREATE, ddl.table().schema());
    if (!(ddl instanceof RawDdl.Create)
        && catalog.table(ddl.table()).filter(table -> table.options().raw()).isPresent()) {
      require(Privilege.ALTER, ddl.table());
    }
  }

  private void requireRevivable(Flashback.ToBeforeDrop ddl) {
    TableSchema dropped =
        catalog.lastDropped(ddl.table()).map(DroppedTable::schema).orElse(null);
    if (dropped == null) {
      requireFreeNameKnown("Table", ddl.table());
      return;
    }
    TableSchema today = catalog.table(dropped.originId()).orElse(dropped);
    Securable.Kind.TABLE.privileges().forEach(needed -> require(needed, today, ddl.table()));
    if (ddl.newName() != null || catalog.table(ddl.table()).isEmpty()) {
      requireOnSchema(
          Privilege.CREATE,
          Objects.requireNonNullElse(ddl.newName(), ddl.table()).schema());
    }
  }

  private void requireAllowedOfObject(ObjectDdl ddl) {
    TableName name = ddl.name();
    if (ddl instanceof ObjectDdl.CreateFunction) {
      throw Refusals.adminOnly("create a function, since it runs in other users' programs");
    } else if (ddl instanceof ObjectDdl.CreateSchema) {
      requireOnSchema(Privilege.CREATE, name.name());
    } else if (ddl instanceof ObjectDdl.RestartSequence) {
      requireAlterable(CatalogObject.Kind.SEQUENCE, name);
    } else if (ddl instanceof ObjectDdl.Drop drop) {
      requireDroppable(drop);
    } else if (ddl instanceof ObjectDdl.DropCapture drop) {
      require(Privilege.ALTER, name);
      require(Privilege.SELECT, drop.parent());
    } else {
      requireCreatable(ddl);
    }
    if (ddl instanceof ObjectDdl.CreateCapture capture) {
      require(Privilege.SELECT, capture.parent());
    } else if (ddl instanceof ObjectDdl.CreateTableView view) {
      requireReplaceable(name, view.orReplace());
      require(Privilege.SELECT, view.parent());
      if (!view.columns().isEmpty() && view(view.parent()) instanceof TableView parent) {
        require(Privilege.UPSERT, catalog.table(parent.tableId()).orElseThrow(), view.parent());
      } else if (!view.columns().isEmpty()) {
        require(Privilege.UPSERT, view.parent());
      }
    } else if (ddl instanceof ObjectDdl.CreateQueryView view) {
      requireReplaceable(name, view.orReplace());
      view.dependencies().forEach(used -> requireKnown(used.id()));
    }
  }

  private void requireDroppable(ObjectDdl.Drop ddl) {
    switch (ddl.kind()) {
      case FUNCTION -> throw Refusals.adminOnly("drop a function");
      case SCHEMA -> requireOnSchema(Privilege.ALTER, ddl.name().name());
      case VIEW -> require(Privilege.ALTER, ddl.name());
      case SEQUENCE, INDEX -> requireAlterable(ddl.kind(), ddl.name());
    }
    ddl.defaults().forEach(user -> require(Privilege.ALTER, user.table()));
  }

  /** What a lent view is made of decides what its grants give, so only an admin may change that. */
  private void requireReplaceable(TableName name, boolean orReplace) {
    CatalogObject old = orReplace ? view(name) : null;
    if (old == null) {
      return;
    }
    require(Privilege.ALTER, name);
    if (views().anyMatch(view -> isLent(view) && isMadeOf(view, old.id()))) {

      throw Refusals.adminOnly("replace view " + name + ", since grants rest on it");
    }
  }

  private boolean isLent(CatalogObject view) {
    return catalog
        .accounts()
        .grantsOn(view.id())
        .anyMatch(grant -> Privilege.ON_ROWS.contains(grant.privilege()));
  }

  private boolean isMadeOf(CatalogObject top, long viewId) {
    Set<Long> seen = new HashSet<>(List.of(top.id()));
    Deque<Long> left = new ArrayDeque<>(seen);
    while (!left.isEmpty()) {
      Sight.sourcesOf(catalog.objects().get(left.pop())).filter(seen::add).forEach(left::push);
    }
    return seen.contains(viewId);
  }

  private void requireKnown(long id) {
    CatalogObject object = catalog.objects().get(id);
    if (object != null
        ? !rights.knows(object)
        : catalog.table(id).filter(rights::knows).isEmpty()) {
      throw Refusals.lacking(rights, Privilege.SELECT, "all that the view reads");
    }
  }

  /** What goes with a CASCADE, and what reads a table's rows to judge them. */
  private void requireAllowedEffects(Ddl ddl, CatalogEdit edit) {
    for (CatalogObject gone : edit.removed()) {
      if ((gone instanceof TableView || gone instanceof QueryView)
          && !rights.onObject(Privilege.ALTER, gone)) {
        throw Refusals.lacking(rights, Privilege.ALTER, "each view that would be dropped");
      }
    }
    boolean judgesRows =
        edit.toValidate() != null || Lists.any(edit.toFill(), DdlJudge::mayRefuseRows);
    if (judgesRows && edit.created().isEmpty() && edit.revival() == null) {
      require(Privilege.SELECT, ddl.table());
    }
  }

  /** Whether it can be built then tells something of the rows. */
  private static boolean mayRefuseRows(Index index) {
    return index.unique()
        || (index.filter() != null && !index.filter().sql().isEmpty())
        || Lists.any(index.expressions(), part -> !(part.expr() instanceof Expr.Field));
  }

  private void requireAlterable(CatalogObject.Kind kind, TableName name) {
    String word = kind == CatalogObject.Kind.INDEX ? "Index" : "Sequence";
    CatalogObject object = catalog.objects().find(tenant, kind, name).orElse(null);
    if (object == null) {
      requireFreeNameKnown(word, name);
    } else if (object instanceof Index index) {
      CatalogObject view = catalog.objects().get(index.viewId());
      if (!(view != null
          ? rights.onObject(Privilege.ALTER, view)
          : rights.onTable(Privilege.ALTER, catalog.table(index.tableId()).orElseThrow()))) {
        throw Refusals.unknown(rights, word + " " + name);
      }
    } else if (!rights.onObject(Privilege.ALTER, object)) {
      throw refusal(Privilege.ALTER, rights.knows(object), word, name);
    }
  }

  /** On the whole of the table or view of this name. */
  private void require(Privilege needed, TableName name) {
    TableSchema table = catalog.table(name).orElse(null);
    CatalogObject view = view(name);
    if (table != null) {
      require(needed, table, name);
    } else if (view == null) {
      requireFreeNameKnown("Table", name);
    } else if (!isGranted(needed, view)) {
      throw refusal(needed, rights.knows(view), "Table", name);
    }
  }

  /** A view's rows are reached by a grant on the view itself, or by one on its table. */
  private boolean isGranted(Privilege needed, CatalogObject view) {
    if (needed == Privilege.ALTER || !(view instanceof TableView rows)) {
      return rights.onObject(needed, view);
    }
    return rights.onView(needed, view)
        || (rights.knows(view)
            && rights.onTable(needed, catalog.table(rows.tableId()).orElseThrow()));
  }

  private void require(Privilege needed, TableSchema today, TableName named) {
    if (!rights.onTable(needed, today)) {
      throw refusal(needed, rights.knows(today), "Table", named);
    }
  }

  private BennuException refusal(Privilege needed, boolean known, String word, TableName name) {
    return known
        ? Refusals.lacking(rights, needed, "all of " + name)
        : Refusals.unknown(rights, word + " " + name);
  }

  private void requireFreeNameKnown(String word, TableName name) {
    if (!rights.hasAnyOnSchema(name.schema())) {
      throw Refusals.unknown(rights, word + " " + name);
    }
  }

  private void requireOnSchema(Privilege needed, String schema) {
    if (!rights.onSchema(needed, schema)) {
      throw Refusals.lacking(rights, needed, AccountRequest.Named.schema(schema).toString());
    }
  }

  private @Nullable CatalogObject view(TableName name) {
    return catalog.objects().find(tenant, CatalogObject.Kind.VIEW, name).orElse(null);
  }
}
