package io.bennu.jdbc.buffer;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.key.Key;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The stored rows under partial writes, for a scan whose filter may have left them out. They are
 * read in chunks as the scan reaches them.
 */
final class RowsBeneath {
  private static final int FIRST_CHUNK_ROWS = 16;
  private static final int GROWTH = 4;

  private final TableWrites table;
  private final List<Column> columns;
  private final RowReader reader;
  private final BatchBuilder wanted;
  private final BatchBuilder found;

  /** For each key of the chunk, its row among those found, or -1. */
  private final Map<Key, Integer> places = new HashMap<>();

  private int chunkRows = FIRST_CHUNK_ROWS;

  RowsBeneath(TableWrites table, List<Column> columns, RowReader reader) {
    this.table = table;
    this.columns = columns;
    this.reader = reader;
    List<DataType> types = columns.stream().map(Column::type).toList();
    wanted = new BatchBuilder(types, 1);
    found = new BatchBuilder(types, 1);
  }

  /** Appends the current pending row, which is no delete, with the stored cells that show. */
  void appendRow(PendingRows pending, BatchBuilder out) {
    RowWrite write = pending.write();
    int place = -1;
    if (!write.decides(columns)) {
      if (!places.containsKey(pending.key())) {
        readChunk(pending.copy());
      }
      place = requireNonNull(places.get(pending.key()));
    }
    write.appendRow(columns, out, place < 0 ? null : found.batch(), place);
  }

  private void readChunk(PendingRows ahead) {
    places.clear();
    wanted.truncate(0);
    found.truncate(0);
    for (; ahead.hasRow() && wanted.rowCount() < chunkRows; ahead.advance()) {
      if (!ahead.write().decides(columns)) {
        places.put(ahead.key(), -1);
        ahead.write().appendRow(columns, wanted, null, 0);
      }
    }
    reader.read(wanted.batch(), found::append);
    Batch rows = found.batch();
    for (int row = 0; row < rows.size(); row++) {
      places.put(table.key(rows, row), row);
    }
    chunkRows = Math.min(Batch.MAX_ROWS, chunkRows * GROWTH);
  }
}
