package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableView;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.error.SqlError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Creates views, and changes the columns of a {@link TableView}. */
final class ViewRules {
  private ViewRules() {}

  static void createTableView(Draft draft, ObjectDdl.CreateTableView ddl) {
    if (ddl.orReplace()) {
      replaced(draft, ddl.name()).ifPresent(old -> Drops.object(draft, old, false));
    }
    if (!Names.claimRelation(draft, ddl.name(), ddl.ifNotExists())) {
      return;
    }
    Target parent = Target.named(draft, ddl.parent());
    List<Column> declared = ColumnRules.newColumns(parent, ddl.columns(), false);
    List<TableView.FixedValue> fixedInParent = ddl.fixed().stream()
        .filter(fixed -> parent.find(fixed.column()).isPresent())
        .map(fixed -> fixedValue(parent, fixed))
        .toList();
    long id = draft.newId();
    TableView bare = new TableView(
        id,
        1,
        draft.tenant(),
        ddl.name(),
        parent.table().originId(),
        parent.id(),
        parent.name(),
        List.of(),
        List.of(),
        null,
        fixedInParent,
        ddl.writable());
    TableView view = bare.withColumns(HiddenColumns.take(draft, bare, declared), List.of());
    Target target = Target.of(draft, view);
    draft.put(view.withFilter(
        ddl.filter() == null ? null : target.resolveCondition(ddl.filter()),
        ddl.fixed().stream().map(fixed -> fixedValue(target, fixed)).toList(),
        ddl.writable()));
  }

  private static TableView.FixedValue fixedValue(Target target, ObjectDdl.FixedColumn fixed) {
    Column column = target.column(fixed.column());
    return new TableView.FixedValue(
        column.id(), fixed.value() == null ? null : column.assign(target.name(), fixed.value()));
  }

  /** Returns the columns with the ids that they got. */
  static List<Column> addColumns(Draft draft, TableView view, List<Column> declared) {
    List<Column> added = HiddenColumns.take(draft, view, declared);
    List<Column> all = Stream.concat(view.columns().stream(), added.stream()).toList();
    draft.put(view.withColumns(all, view.droppedColumnIds()).withVersion(draft.nextVersion(view.id())));
    return added;
  }

  static void dropColumn(Draft draft, TableView view, Column column) {
    List<Column> own = view.columns().stream().filter(each -> each.id() != column.id()).toList();
    boolean inherited = own.size() == view.columns().size();
    List<Integer> dropped = inherited
        ? Stream.concat(view.droppedColumnIds().stream(), Stream.of(column.id())).toList()
        : view.droppedColumnIds();
    draft.put(view.withColumns(own, dropped).withVersion(draft.nextVersion(view.id())));
    if (!inherited) {
      HiddenColumns.release(draft, view, column);
    }
  }

  /** The table views over a view, and those over them. */
  static List<TableView> below(Draft draft, long viewId) {
    List<TableView> all = new ArrayList<>(draft.follow(Reference.users(viewId), TableView.class));
    for (int i = 0; i < all.size(); i++) {
      all.addAll(draft.follow(Reference.users(all.get(i).id()), TableView.class));
    }
    return all;
  }

  /** A query view that is replaced by another keeps its id, and so the views that use it. */
  static void createQueryView(Draft draft, ObjectDdl.CreateQueryView ddl) {
    CatalogObject old = ddl.orReplace() ? replaced(draft, ddl.name()).orElse(null) : null;
    long id;
    if (old instanceof QueryView view) {
      requireReplaceable(draft, view, ddl);
      id = view.id();
    } else {
      if (old != null) {
        requireNoCycle(draft, old, ddl);
        Drops.object(draft, old, false);
      }
      if (!Names.claimRelation(draft, ddl.name(), ddl.ifNotExists())) {
        return;
      }
      id = draft.newId();
    }
    draft.put(new QueryView(
        id,
        draft.nextVersion(id),
        draft.tenant(),
        ddl.name(),
        ddl.sql(),
        ddl.defaultSchema(),
        ddl.columnNames(),
        dependencies(draft, ddl.dependencies())));
  }

  private static Optional<CatalogObject> replaced(Draft draft, TableName name) {
    Optional<CatalogObject> view = draft.object(CatalogObject.Kind.VIEW, name);
    view.ifPresent(old -> Names.requireOwner(draft, old.tenant(), Names.describe(old)));
    return view;
  }

  private static void requireReplaceable(Draft draft, QueryView old, ObjectDdl.CreateQueryView ddl) {
    requireNoCycle(draft, old, ddl);
    if (Collections.indexOfSubList(ddl.columnNames(), old.columnNames()) != 0) {
      draft.follow(Reference.users(old.id())).findFirst().ifPresent(user -> {
        throw SqlError.DEPENDENT_OBJECTS.with(
            "The new %s must start with the columns %s, because %s depends on it."
                .formatted(old.name(), old.columnNames(), Names.describe(user)));
      });
    }
  }

  private static void requireNoCycle(Draft draft, CatalogObject old, ObjectDdl.CreateQueryView ddl) {
    Set<Long> seen = new HashSet<>();
    Deque<QueryView.Dependency> left = new ArrayDeque<>(ddl.dependencies());
    while (!left.isEmpty()) {
      long id = left.pop().id();
      if (id == old.id()) {
        throw SqlError.INVALID_SQL.with("View " + old.name() + " cannot be defined by itself.");
      }
      if (seen.add(id) && draft.object(id) instanceof QueryView view) {
        left.addAll(view.dependencies());
      }
    }
  }

  /** What is read through a table view is also read of its table. */
  private static List<QueryView.Dependency> dependencies(
      Draft draft, List<QueryView.Dependency> given) {
    Set<QueryView.Dependency> all = new LinkedHashSet<>(given);
    for (QueryView.Dependency dependency : given) {
      CatalogObject object = draft.object(dependency.id());
      if (object == null
          ? draft.before().table(dependency.id()).isEmpty()
          : !Tenants.sees(draft.tenant(), object.tenant())) {
        throw SchemaRules.staleObject();
      }
      if (object instanceof TableView view) {
        all.add(new QueryView.Dependency(view.tableId(), dependency.columnIds()));
      }
    }
    return List.copyOf(all);
  }

  /** Refuses to rename what the text of a query view names. */
  static void requireUnnamed(Draft draft, Reference reference, String what) {
    draft.follow(reference).filter(QueryView.class::isInstance).findFirst().ifPresent(view -> {
      throw SqlError.DEPENDENT_OBJECTS.with(
          "Cannot rename %s, because the query of %s uses it. Drop the view, and create it again afterwards."
              .formatted(what, Names.describe(view)));
    });
  }
}
