package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.catalog.Tenants;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Puts back the views, indexes and CDC objects of a table that comes back. One whose name has been
 * taken since gets the first free one of {@code NAME_2}, {@code NAME_3} and so on.
 */
final class RevivedObjects {
  private final Draft draft;
  private final TableSchema table;
  private final List<CatalogObject> objects;

  /** The names that the objects have or were given, which no other of them may be given. */
  private final Set<TableName> reserved = new HashSet<>();

  private final Map<TableName, TableName> substitutes = new HashMap<>();
  private final Map<Long, TableName> viewNames = new HashMap<>();

  /** A view's parent comes before it among the objects. */
  RevivedObjects(Draft draft, TableSchema table, List<CatalogObject> objects) {
    this.draft = draft;
    this.table = table;
    this.objects = objects;
    objects.forEach(object -> reserved.add(wanted(object)));
    reserved.add(table.name());
  }

  void put() {
    for (CatalogObject object : objects) {
      TableName name = wanted(object);
      if (isTaken(name, object.tenant())) {
        name = substitutes.computeIfAbsent(name, this::substitute);
      }
      if (object instanceof Index index) {
        TableSchema storage = new SchemaBuilder(index.storage())
            .id(draft.newId())
            .version(1)
            .name(name)
            .build();
        draft.put(index.with(storage, index.state()).onTable(table.originId()));
      } else if (object instanceof TableView view) {
        viewNames.put(view.id(), name);
        draft.put(view.withName(name)
            .withVersion(view.version() + 1)
            .withParentName(viewNames.getOrDefault(view.parentId(), table.name())));
      } else if (object instanceof ChangeCapture old) {
        TableName parent = viewNames.getOrDefault(old.parentId(), table.name());
        draft.put(new ChangeCapture(
            old.id(),
            old.version() + 1,
            old.tenant(),
            name,
            old.parentId(),
            parent,
            old.scopes(),
            old.since()));
      }
    }
  }

  /** A table's own indexes are in its schema. */
  private TableName wanted(CatalogObject object) {
    return object instanceof Index index && index.viewId() == Index.NO_VIEW
        ? new TableName(table.name().schema(), index.name().name())
        : object.name();
  }

  private boolean isTaken(TableName name, String tenant) {
    return name.equals(table.name())
        || draft.before().table(name).isPresent()
        || draft
            .follow(Reference.named(name))
            .anyMatch(other -> tenant.isEmpty() || Tenants.sees(tenant, other.tenant()));
  }

  private TableName substitute(TableName taken) {
    for (int number = 2; ; number++) {
      TableName name = new TableName(taken.schema(), taken.name() + "_" + number);
      if (!isTaken(name, CatalogObject.GLOBAL) && reserved.add(name)) {
        return name;
      }
    }
  }
}
