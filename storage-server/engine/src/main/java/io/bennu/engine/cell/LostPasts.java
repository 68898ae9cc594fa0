package io.bennu.engine.cell;

import io.bennu.api.ReadView;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.List;

/**
 * The horizons of single rows of a raw table. An erase may take versions that a read of the past
 * would have seen. The table itself, which holds nothing else, then gets a row with that key, dated
 * when the last of them ceased to show.
 */
final class LostPasts {
  private final Table table;
  private final BytesVectorBuilder rows = new BytesVectorBuilder(0);
  private final LongVectorBuilder times = new LongVectorBuilder(0);

  LostPasts(Table table) {
    this.table = table;
  }

  void add(byte[] row, long until) {
    rows.append(row, 0, row.length);
    times.append(until);
  }

  void addTo(List<TableWrite> writes) {
    if (rows.size() > 0) {
      List<Column> key = table.definition().current().columns();
      Batch batch = new Batch(new Vector[] {rows.vector()}, rows.size());
      writes.add(TableWrite.of(
          table,
          new KeyedWrite(
              table.rowKeys(), Write.Kind.UPSERT, key, batch, times.vector().values())));
    }
  }

  /** Refuses a read of a raw table that reaches back to what one of these rows has lost. */
  static void requireWhole(Reading reading, Table table, KeySelection keys) {
    if (reading.before() == ReadView.UNBOUNDED
        || !table.definition().current().options().raw()) {
      return;
    }
    Visibility everyDate = new Visibility(reading.commit(), ReadView.UNBOUNDED);
    RowCursor rows =
        new RowCursor(reading, table, everyDate, List.of(), keys, false, Batch.MAX_ROWS);
    while (rows.next()) {
      if (rows.exists() && rows.lastWrite() >= reading.before()) {
        throw SqlError.SNAPSHOT_TOO_OLD.with(
            "A row of %s no longer has its cells of that time: a delete, or a put dated before one, has removed them for good. The oldest time at which it can be read is %d."
                .formatted(table.name(), rows.lastWrite()));
      }
    }
  }
}
