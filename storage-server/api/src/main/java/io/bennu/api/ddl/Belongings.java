package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import java.util.Comparator;
import java.util.List;

/**
 * What a table had in the catalog when it was dropped or truncated, kept to bring it back.
 *
 * @param objects the indexes and table views that went with it, oldest first
 */
public record Belongings(List<CatalogObject> objects, List<ColumnClaim> claims) {
  /** What an edit takes from a table that it drops. */
  public static Belongings of(TableSchema table, CatalogEdit edit, List<ColumnClaim> claims) {
    long origin = table.originId();
    return new Belongings(
        edit.removed().stream()
            .filter(object -> (object instanceof Index index && index.tableId() == origin)
                || (object instanceof TableView view && view.tableId() == origin))
            .sorted(Comparator.comparingLong(CatalogObject::id))
            .toList(),
        claims);
  }
}
