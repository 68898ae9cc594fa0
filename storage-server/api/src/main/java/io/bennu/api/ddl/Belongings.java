package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a table had in the catalog when it was dropped or truncated, kept to bring it back.
 *
 * @param objects the indexes, table views and CDC objects that went with it, oldest first
 */
public record Belongings(List<CatalogObject> objects, List<ColumnClaim> claims) {
  /** What an edit takes from a table that it drops. */
  public static Belongings of(TableSchema table, CatalogEdit edit, List<ColumnClaim> claims) {
    Set<Long> parents = new HashSet<>(Set.of(table.originId()));
    List<CatalogObject> objects = new ArrayList<>();
    for (CatalogObject object : edit.removed().stream()
        .sorted(Comparator.comparingLong(CatalogObject::id))
        .toList()) {
      if ((object instanceof Index index && parents.contains(index.tableId()))
          || (object instanceof TableView view && parents.contains(view.parentId()))
          || (object instanceof ChangeCapture capture && parents.contains(capture.parentId()))) {
        parents.add(object.id());
        objects.add(object);
      }
    }
    return new Belongings(List.copyOf(objects), claims);
  }
}
