package io.bennu.engine.index;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.scan.ScanContext;
import io.bennu.engine.scan.Scans;
import io.bennu.engine.tablet.Tablets;
import io.bennu.exec.batch.Batches;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads a table's key columns and some others, in batches where a column's index is its id. The
 * last column is the time of the row's last write. Keys are without salt. The caller holds a pin of
 * the tablets.
 */
public final class RowWalk {
  private final Table table;
  private final TableSchema schema;
  private final List<Column> columns = new ArrayList<>();
  private final int[] indexById;

  public RowWalk(Table table, TableSchema schema, BitSet columnIds) {
    this.table = table;
    this.schema = schema;
    schema.key().stream().map(KeyPart::column).forEach(columns::add);
    schema.columns().stream()
        .filter(column -> !column.isKey() && columnIds.get(column.id()))
        .forEach(columns::add);
    this.indexById = new int[schema.nextColumnId() + 1];
    for (int index = 0; index < columns.size(); index++) {
      indexById[columns.get(index).id()] = index;
    }
    indexById[schema.nextColumnId()] = columns.size();
    columns.add(PseudoColumns.ROW_TIMESTAMP);
  }

  /** Shows batches of the rows that a snapshot sees, in any order. */
  void read(KeySelection keys, Readers.Pin snapshot, Consumer<Batch> visitor) {
    read(table.tablets(), keys, snapshot, visitor);
  }

  /** The same from tablets that the table has had since the snapshot was taken. */
  public void read(
      Tablets tablets, KeySelection keys, Readers.Pin snapshot, Consumer<Batch> visitor) {
    TableScan scan = Scans.start(
        new ScanContext(
            new ScanRequest(schema, columns, Plan.Direction.ANY),
            tablets,
            table.rowKeys(),
            Visibility.of(
                table.definition().lifetimes(),
                snapshot.commit(),
                ReadView.UNBOUNDED,
                snapshot::millis),
            Long.MAX_VALUE,
            null,
            (tablet, nanos) -> {},
            Admission.NEVER),
        keys);
    TableScan.PieceReader reader = scan.newReader();
    for (int piece = 0; piece < scan.pieceCount(); piece++) {
      reader.open(piece);
      for (Batch rows = reader.next(); rows != null; rows = reader.next()) {
        visitor.accept(byId(rows));
      }
    }
  }

  private Batch byId(Batch rows) {
    return Batches.withColumns(rows, indexById.length, id -> rows.column(indexById[id]));
  }
}
