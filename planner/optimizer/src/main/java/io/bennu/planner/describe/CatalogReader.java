package io.bennu.planner.describe;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.CatalogObject.Kind;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.planner.PlanningContext;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the part of the catalog that a search matches, asking for each list once. */
final class CatalogReader {
  private final PlanningContext context;
  private final NameSearch search;
  private final Map<Kind, List<CatalogObject>> objects = new EnumMap<>(Kind.class);
  private final Map<TableName, TableSchema> tablesByName = new HashMap<>();
  private @Nullable List<TableSchema> tables;
  private @Nullable Map<Long, TableName> namesById;

  CatalogReader(PlanningContext context, NameSearch search) {
    this.context = context;
    this.search = search;
  }

  /** In the order of their names. */
  List<TableSchema> tables() {
    if (tables == null) {
      tables = context.tables(search);
    }
    return tables;
  }

  Optional<TableSchema> table(TableName name) {
    if (tablesByName.isEmpty()) {
      tables().forEach(table -> tablesByName.put(table.name(), table));
    }
    return Optional.ofNullable(tablesByName.get(name));
  }

  /** Without the global ones that a tenant's own hide, which come just before those. */
  List<CatalogObject> objects(Kind kind) {
    return objects.computeIfAbsent(kind, unused -> {
      Map<TableName, CatalogObject> shown = new LinkedHashMap<>();
      context.objects(kind, search).forEach(object -> shown.put(object.name(), object));
      return List.copyOf(shown.values());
    });
  }

  /** The table or view that an index was made on, if the search matches that. */
  Optional<TableName> ownerName(Index index) {
    if (namesById == null) {
      Map<Long, TableName> names = new HashMap<>();
      tables().forEach(table -> names.put(table.originId(), table.name()));
      objects(Kind.VIEW).forEach(view -> names.put(view.id(), view.name()));
      namesById = names;
    }
    return Optional.ofNullable(
        namesById.get(index.viewId() == Index.NO_VIEW ? index.tableId() : index.viewId()));
  }
}
