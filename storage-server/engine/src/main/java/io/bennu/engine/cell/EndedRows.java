package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Rows of one table whose dynamic cells are to be deleted. Needs the commit lock. */
final class EndedRows {
  private record Row(int position, long timestamp) {}

  private final Table table;
  private final Batch keyColumns;
  private final Map<Key, Row> rows = new TreeMap<>();

  /** The batch starts with the columns of the key. */
  EndedRows(Table table, Batch keyColumns) {
    this.table = table;
    this.keyColumns = keyColumns;
  }

  /**
   * @param position the row's in the batch
   * @param timestamp of the deletes, or {@link Commit#CLOCK}
   */
  void add(BytesVector storedKeys, int index, int position, long timestamp) {
    rows.put(
        table.rowKeys().unsalted(KeySearch.keyAt(storedKeys, index)), new Row(position, timestamp));
  }

  /** The deletes of the cells that exist below a bound, whatever their TTL. */
  CompanionRows deleteStored(Companion companion, long before) {
    CompanionRows deletes = new CompanionRows(companion, Write.Kind.DELETE, 1);
    CompanionCursor cursor = new CompanionCursor(
        Reading.newest(Visibility.BEFORE_EXPIRY),
        companion,
        new Visibility(Long.MAX_VALUE, before),
        new KeySelection.Points(List.copyOf(rows.keySet())));
    for (Row row = null; cursor.next(); ) {
      if (row == null || cursor.startsRow()) {
        row = requireNonNull(rows.get(cursor.row()));
      }
      if (cursor.cells.exists()) {
        deletes.add(keyColumns, row.position, cursor.qualifier(), row.timestamp);
      }
    }
    return deletes;
  }

  /** Takes its rows out of some qualifiers by row, and deletes those. */
  void deleteUnstored(Map<Key, List<byte[]>> qualifiers, CompanionRows deletes) {
    rows.forEach((key, row) -> {
      for (byte[] qualifier :
          Objects.requireNonNullElse(qualifiers.remove(key), List.<byte[]>of())) {
        deletes.add(keyColumns, row.position, qualifier, row.timestamp);
      }
    });
  }
}
