package io.bennu.engine.index;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.ScanContext;
import io.bennu.engine.scan.Scans;
import io.bennu.exec.batch.Batches;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's key columns and some others, in batches where a column's index is its id. The
 * last column is the time of the row's last write. Keys are without salt. The caller holds the
 * commit lock or a pin of the tablets.
 */
final class RowWalk {
  private final Table table;
  private final TableSchema schema;
  private final List<Column> columns = new ArrayList<>();
  private final int[] indexById;

  RowWalk(Table table, TableSchema schema, BitSet columnIds) {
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

  /**
   * Shows batches of the rows that a commit sees at a time, until the visitor returns false.
   * Returns the greatest key of the last batch in that case, and otherwise null.
   */
  @Nullable
  Key read(
      KeyRange range,
      Plan.Direction direction,
      long commit,
      long nowMillis,
      Predicate<Batch> visitor) {
    TableScan scan = Scans.start(
        new ScanContext(
            new ScanRequest(schema, columns, direction),
            table.tablets(),
            table.rowKeys(),
            Visibility.of(
                table.definition().lifetimes(), commit, ReadView.UNBOUNDED, () -> nowMillis),
            Long.MAX_VALUE,
            null,
            (tablet, nanos) -> {},
            Admission.NEVER),
        new KeySelection.Ranges(List.of(range), null));
    TableScan.PieceReader reader = scan.newReader();
    for (int piece = 0; piece < scan.pieceCount(); piece++) {
      reader.open(piece);
      for (Batch rows = reader.next(); rows != null; rows = reader.next()) {
        if (!visitor.test(byId(rows))) {
          return greatestKey(rows, direction);
        }
      }
    }
    return null;
  }

  private Batch byId(Batch rows) {
    return Batches.withColumns(rows, indexById.length, id -> rows.column(indexById[id]));
  }

  private Key greatestKey(Batch rows, Plan.Direction direction) {
    ByteWriter key = new ByteWriter(64);
    int row = direction == Plan.Direction.REVERSE ? 0 : rows.rowCount() - 1;
    table.rowKeys().codec().encode(rows, rows.position(row), key);
    return Key.wrap(key.toArray());
  }

  /** The start of a range, up to where a tablet ends: opening a scan takes longer with more. */
  KeyRange head(KeyRange range) {
    byte[] start = table.rowKeys().inBucket(0, range.start()).bytes();
    Key end = table.tablets().holding(start, 0, start.length).range().end();
    return end.compareTo(table.rowKeys().inBucket(0, Key.MAX)) >= 0
        ? range
        : new KeyRange(range.start(), Key.min(range.end(), table.rowKeys().unsalted(end)));
  }
}
