package io.bennu.engine.cell;

import io.bennu.api.Write;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.List;

/**
 * One family's share of mutations that only put. It measures them first, so that no buffer grows,
 * and a row's key is copied and logged once for all of its cells.
 */
final class FamilyPuts {
  private final String family;
  private final List<RowMutation> rows;
  private int rowCount;
  private int cellCount;
  private int keyBytes;
  private int qualifierBytes;
  private int valueBytes;

  FamilyPuts(String family, List<RowMutation> rows) {
    this.family = family;
    this.rows = rows;
    rows.forEach(this::measure);
  }

  private void measure(RowMutation row) {
    int before = cellCount;
    for (CellEdit put : row.edits()) {
      if (put.family().equals(family)) {
        cellCount++;
        qualifierBytes += put.qualifier().length;
        valueBytes += put.value().length;
      }
    }
    if (cellCount > before) {
      rowCount++;
      keyBytes += row.row().length;
    }
  }

  TableWrite write(Companion companion) {
    BytesVectorBuilder keys = new BytesVectorBuilder(rowCount, keyBytes);
    BytesVectorBuilder qualifiers = new BytesVectorBuilder(cellCount, qualifierBytes);
    BytesVectorBuilder values = new BytesVectorBuilder(cellCount, valueBytes);
    int[] keyOfCell = new int[cellCount];
    long[] timestamps = new long[cellCount];
    for (RowMutation row : rows) {
      int before = values.size();
      for (CellEdit put : row.edits()) {
        if (put.family().equals(family)) {
          keyOfCell[values.size()] = keys.size();
          timestamps[values.size()] = put.timestamp();
          qualifiers.append(put.qualifier(), 0, put.qualifier().length);
          values.append(put.value(), 0, put.value().length);
        }
      }
      if (values.size() > before) {
        keys.append(row.row(), 0, row.row().length);
      }
    }
    Vector[] columns = {NewestCells.coded(keys, keyOfCell), qualifiers.vector(), values.vector()};
    return TableWrite.of(
        companion.table(),
        new KeyedWrite(
            companion.table().rowKeys(),
            Write.Kind.UPSERT,
            companion.columns(),
            new Batch(columns, cellCount),
            timestamps));
  }
}
