package io.bennu.api.mapping;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Turns writes to a shown schema into those of its raw table. */
public final class MappedWrites {
  /** As in Phoenix, each upsert sets a marker cell, so that a key alone makes a row. */
  private static final String MARKER_VALUE = "x";

  private MappedWrites() {}

  /** The write gives these columns of the shown schema. */
  public static Write toRaw(TableSchema table, List<Column> columns, Write write) {
    Batch rows = write.rows();
    MappedKeys keys = new MappedKeys(table);
    VectorBuilder rowKeys = VectorBuilder.of(DataType.VARBINARY, rows.size());
    VectorBuilder markers = VectorBuilder.of(DataType.VARCHAR, rows.size());
    for (int row = 0; row < rows.size(); row++) {
      rowKeys.appendValue(DataType.VARBINARY, keys.encode(rows, row));
      markers.appendValue(DataType.VARCHAR, MARKER_VALUE);
    }
    List<Vector> vectors = new ArrayList<>(List.of(rowKeys.vector()));
    List<Column> cells = new ArrayList<>();
    for (int i = table.key().size(); i < columns.size(); i++) {
      cells.add(MappedTables.cell(i, columns.get(i)));
      vectors.add(rows.column(i));
    }
    if (!write.kind().keyOnly()) {
      cells.add(Column.dynamic(0, table.families().get(0), Cells.MARKER, DataType.VARCHAR));
      vectors.add(markers.vector());
    }
    return new Write(
        write.tableId(),
        write.tableVersion(),
        write.kind(),
        Stream.concat(Stream.of(requireNonNull(table.mapping()).rowKey()), cells.stream())
            .map(Column::id)
            .toList(),
        new Batch(vectors.toArray(Vector[]::new), rows.size()),
        write.readAt(),
        write.via(),
        cells);
  }
}
