package io.bennu.engine.constraint;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.engine.catalog.Table;
import io.bennu.exec.constraint.RowChanges;
import io.bennu.exec.index.EntryChanges;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Gathers what one commit does to the indexes of one table. Needs the commit lock. */
final class TableIndexes {
  private final Table table;
  private final Upkeep upkeep;
  private final Map<Long, EntryChanges> byIndexId = new LinkedHashMap<>();

  TableIndexes(Table table, Upkeep upkeep) {
    this.table = table;
    this.upkeep = upkeep;
  }

  void follow(RowChanges rows) {
    follow(table.indexes(), rows);
    if (table.hasTenantIndexes()) {
      positionsByTenant(rows.all()).forEach((tenant, positions) -> {
        int[] own = positions.build().toArray();
        follow(table.indexes(tenant), rows.select(own, own.length));
      });
    }
  }

  private Map<String, IntStream.Builder> positionsByTenant(Batch rows) {
    Column column = table.definition().current().key().get(0).column();
    Vector values = rows.column(column.id());
    Map<String, IntStream.Builder> positions = new HashMap<>();
    for (int row = 0; row < rows.rowCount(); row++) {
      Object value = values.box(column.type(), rows.position(row));
      if (value != null) {
        positions
            .computeIfAbsent(Tenants.idOf(value), tenant -> IntStream.builder())
            .add(rows.position(row));
      }
    }
    return positions;
  }

  private void follow(List<Index> indexes, RowChanges rows) {
    for (Index index : indexes) {
      KeptIndex kept = index.state() == Index.State.DISABLED ? null : upkeep.kept(index);
      if (kept != null && kept.isFilled()) {
        byIndexId
            .computeIfAbsent(index.id(), id -> new EntryChanges(index, kept.entries(index)))
            .follow(rows);
      }
    }
  }

  void forEach(Consumer<EntryChanges> visitor) {
    byIndexId.values().forEach(visitor);
  }
}
