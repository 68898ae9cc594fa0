package io.bennu.engine;

import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.guard.GuardedCatalog;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Definition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An engine's catalog, for the guard of one session. */
record SessionCatalog(Engine engine, Catalog catalog, Access access) implements GuardedCatalog {
  @Override
  public void catchUp() {
    engine.catchUp();
  }

  @Override
  public long changes() {
    return catalog.changes();
  }

  @Override
  public @Nullable TableSchema today(long tableId) {
    Definition definition = catalog.has(tableId) ? catalog.get(tableId).definition() : null;
    return definition == null || !definition.isNamed()
        ? null
        : catalog.ofOrigin(definition.current().originId()).definition().current();
  }

  @Override
  public TableSchema ofOrigin(long originId) {
    return access.show(catalog.ofOrigin(originId).definition().current());
  }

  @Override
  public TableSchema version(long tableId, int version) {
    return access.show(
        catalog.get(tableId).definition().version(version).orElseThrow(SchemaRules::staleObject));
  }

  @Override
  public @Nullable Column column(long tableId, int columnId) {
    return catalog.get(tableId).definition().findColumn(columnId);
  }

  @Override
  public @Nullable CatalogObject object(long id) {
    return access.find(id);
  }

  @Override
  public @Nullable TableSchema withIdentity(long sequenceId) {
    return catalog.schemas(ReadView.UNBOUNDED, NameSearch.ALL).stream()
        .filter(table -> Lists.any(
            table.columns(),
            column -> column.generator() instanceof Generator.Identity identity
                && identity.sequenceId() == sequenceId))
        .findFirst()
        .orElse(null);
  }

  @Override
  public void requireCurrent(List<ObjectVersion> expected) {
    access.requireCurrent(expected, ReadView.UNBOUNDED);
  }
}
