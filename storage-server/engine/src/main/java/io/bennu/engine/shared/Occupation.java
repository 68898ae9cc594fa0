package io.bennu.engine.shared;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.engine.catalog.Table;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * A DDL statement that is reading some tables' rows, or a large commit that is writing them.
 *
 * @param tenant whose rows and columns alone it is about; empty for all
 * @param tables their origin ids
 * @param storages the ids of the indexes that it fills
 * @param lastId no other statement may give out an id up to this
 */
public record Occupation(
    String tenant, List<Long> tables, boolean isDdl, List<Long> storages, long lastId) {
  public static Occupation ofDdl(String tenant, CatalogEdit edit) {
    return new Occupation(
        tenant,
        List.copyOf(edit.touched()),
        true,
        edit.toFill().stream().map(Index::id).toList(),
        edit.lastId());
  }

  public static Occupation ofCommit(Collection<Table> tables) {
    return new Occupation(
        CatalogObject.GLOBAL,
        tables.stream().map(table -> table.definition().current().originId()).toList(),
        false,
        List.of(),
        0);
  }

  public boolean holdsUp(String otherTenant, Collection<Long> otherTables) {
    return (Tenants.sees(otherTenant, tenant) || Tenants.sees(tenant, otherTenant))
        && !Collections.disjoint(tables, otherTables);
  }
}
