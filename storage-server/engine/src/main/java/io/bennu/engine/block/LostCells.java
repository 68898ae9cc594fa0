package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The cells of a group that is being built whose given values must not be stored. */
final class LostCells {
  private final Map<Integer, BitSet> rowsByColumnId = new HashMap<>();

  void add(int row, BitSet columnIds) {
    for (int id = columnIds.nextSetBit(0); id >= 0; id = columnIds.nextSetBit(id + 1)) {
      rowsByColumnId.computeIfAbsent(id, unseen -> new BitSet()).set(row);
    }
  }

  void clear() {
    rowsByColumnId.clear();
  }

  /** The given values, with defaults in these cells and in the deleted rows. */
  Batch withDefaults(Batch given, List<Column> columns, BitSet deleted) {
    if (rowsByColumnId.isEmpty() && deleted.isEmpty()) {
      return given;
    }
    return Batch.lazy(
        columns.size(),
        given.size(),
        index -> withDefaults(given.column(index), columns.get(index), given.size(), deleted));
  }

  private Vector withDefaults(Vector given, Column column, int rowCount, BitSet deleted) {
    if (column.isKey()) {
      return given;
    }
    BitSet lost = rowsByColumnId.getOrDefault(column.id(), deleted);
    VectorBuilder stored = VectorBuilder.of(column.type(), rowCount);
    for (int row = 0; row < rowCount; row++) {
      if (lost.get(row) || deleted.get(row)) {
        stored.appendValue(column.type(), column.defaultValue());
      } else {
        stored.append(given, row);
      }
    }
    return stored.vector();
  }
}
