package io.bennu.api.ddl;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableView;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates views, and changes the columns of a {@link TableView}. */
final class ViewRules {
  private static final int MAX_DEPTH = 100;

  private ViewRules() {}

  static void createTableView(Draft draft, ObjectDdl.CreateTableView ddl) {
    CatalogObject old = ddl.orReplace() ? replaced(draft, ddl.name()) : null;
    if (old == null && !Names.claimRelation(draft, ddl.name(), ddl.ifNotExists())) {
      return;
    }
    Target parent = Target.named(draft, ddl.parent());
    if (parent.views().size() == MAX_DEPTH) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "View %s would lie more than %d views above its table.".formatted(ddl.name(), MAX_DEPTH));
    }
    long id = idFor(draft, old, old instanceof TableView view && view.parentId() == parent.id());
    if (old != null && parent.id() == old.id()) {
      throw definedByItself(old);
    }
    List<Column> declared = ColumnRules.newColumns(parent, ddl.columns(), false);
    List<TableView.FixedValue> fixedInParent = ddl.fixed().stream()
        .filter(fixed -> parent.find(fixed.column()).isPresent())
        .map(fixed -> fixedValue(parent, fixed))
        .toList();
    TableView bare = new TableView(
        id,
        draft.nextVersion(id),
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
    draft.put(
        view.withColumns(all, view.droppedColumnIds()).withVersion(draft.nextVersion(view.id())));
    return added;
  }

  static void dropColumn(Draft draft, TableView view, Column column) {
    List<Column> own =
        view.columns().stream().filter(each -> each.id() != column.id()).toList();
    boolean inherited = own.size() == view.columns().size();
    List<Integer> dropped = inherited
        ? Stream.concat(view.droppedColumnIds().stream(), Stream.of(column.id()))
            .toList()
        : view.droppedColumnIds();
    draft.put(view.withColumns(own, dropped).withVersion(draft.nextVersion(view.id())));
  }

  /** The table views over a view, and those over them. */
  static List<TableView> below(Draft draft, long viewId) {
    List<TableView> all = new ArrayList<>(draft.follow(Reference.users(viewId), TableView.class));
    for (int i = 0; i < all.size(); i++) {
      all.addAll(draft.follow(Reference.users(all.get(i).id()), TableView.class));
    }
    return all;
  }

  /** Its indexes lie in its schema, so it stays there. */
  static void rename(Draft draft, AlterTable.Rename ddl) {
    TableView view =
        requireNonNull(Target.named(draft, ddl.table()).requireOwn(draft).view());
    if (!ddl.newName().schema().equals(view.name().schema())) {
      throw SqlError.UNSUPPORTED.with(
          "View " + view.name() + " cannot move to another schema. Create it there anew.");
    }
    Names.claimRelation(draft, ddl.newName(), false);
    requireUnnamed(draft, Reference.users(view.id()), "view " + view.name());
    draft.put(view.withName(ddl.newName()).withVersion(draft.nextVersion(view.id())));
    for (TableView child : draft.follow(Reference.users(view.id()), TableView.class)) {
      draft.put(child.withParentName(ddl.newName()).withVersion(draft.nextVersion(child.id())));
    }
  }

  static void createQueryView(Draft draft, ObjectDdl.CreateQueryView ddl) {
    CatalogObject old = ddl.orReplace() ? replaced(draft, ddl.name()) : null;
    if (old == null && !Names.claimRelation(draft, ddl.name(), ddl.ifNotExists())) {
      return;
    }
    if (old != null) {
      requireNoCycle(draft, old, ddl);
    }
    long id = idFor(
        draft,
        old,
        old instanceof QueryView view
            && Collections.indexOfSubList(ddl.columnNames(), view.columnNames()) == 0);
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

  /** The view that OR REPLACE would replace, unless something that is stored would go with it. */
  private static @Nullable CatalogObject replaced(Draft draft, TableName name) {
    CatalogObject old = draft.object(CatalogObject.Kind.VIEW, name).orElse(null);
    CaptureRules.requireNone(old);
    if (old != null) {
      Names.requireOwner(draft, old.tenant(), Names.describe(old));
    }
    if (old instanceof TableView view
        && (!view.columns().isEmpty()
            || draft.follow(Reference.indexes(view.id())).findAny().isPresent()
            || !below(draft, view.id()).isEmpty())) {
      throw SqlError.DEPENDENT_OBJECTS.with(
          "View %s cannot be replaced, as it has columns, indexes or views of its own. Drop it first."
              .formatted(name));
    }
    return old;
  }

  /**
   * A view that has the columns of the one it replaces keeps its id, and so the views that use it.
   */
  private static long idFor(Draft draft, @Nullable CatalogObject old, boolean sameColumns) {
    if (old == null) {
      return draft.newId();
    }
    if (sameColumns) {
      return old.id();
    }
    draft.follow(Reference.users(old.id())).findFirst().ifPresent(user -> {
      throw SqlError.DEPENDENT_OBJECTS.with(
          "The new %s must be of the same kind and start with the same columns, because %s depends on it."
              .formatted(old.name(), Names.describe(user)));
    });
    draft.remove(old);
    return draft.newId();
  }

  private static BennuException definedByItself(CatalogObject view) {
    return SqlError.INVALID_SQL.with("View " + view.name() + " cannot be defined by itself.");
  }

  private static void requireNoCycle(
      Draft draft, CatalogObject old, ObjectDdl.CreateQueryView ddl) {
    Set<Long> seen = new HashSet<>();
    Deque<QueryView.Dependency> left = new ArrayDeque<>(ddl.dependencies());
    while (!left.isEmpty()) {
      long id = left.pop().id();
      if (id == old.id()) {
        throw definedByItself(old);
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
