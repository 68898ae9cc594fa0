package io.bennu.engine.flashback;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.catalog.Column;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import java.util.List;
import java.util.Map;

/** The past of the columns that were declared since, and whose values were dynamic cells then. */
final class FormerCells {
  static final FormerCells NONE = new FormerCells(Map.of());

  /** A family's dynamic cells as they were, and the table whose rows they were in. */
  record Family(Table owner, Table companion, TableState past) {}

  private final Map<Column, Family> families;

  FormerCells(Map<Column, Family> families) {
    this.families = families;
  }

  /** The values of a column in some rows, with a row's cell of that name in place of its own. */
  Vector overlay(Column column, Rows rows, Vector own) {
    Family family = families.get(column);
    if (family == null) {
      return own;
    }
    KeyCodec codec = family.companion.rowKeys().codec();
    List<Column> layout = family.companion.definition().current().columns();
    StoredCells.Reader reader = new StoredCells.Reader(family.owner.name(), column);
    VectorBuilder values = VectorBuilder.of(column.type(), rows.count());
    BytesVector rowKeys = rows.block().keys();
    BytesVectorBuilder cellKeys = new BytesVectorBuilder(rows.count());
    for (int index = 0; index < rows.count(); index++) {
      int row = rows.row(index);
      ByteWriter key = cellKeys.nextValue();
      key.put(
          rowKeys.data(),
          rowKeys.start(row) + family.owner.rowKeys().saltBytes(),
          rowKeys.end(row));
      codec.putValue(codec.partCount() - 1, column.name().getBytes(UTF_8), key);
      cellKeys.endValue();
      ResolvedRows cell = family.past.find(cellKeys.vector(), index);
      if (cell == null) {
        values.append(own, index);
      } else {
        Vector type = cell.read(layout.get(codec.partCount() + 1), new ColumnBuffer());
        reader.append(
            (BytesVector) cell.read(layout.get(codec.partCount()), new ColumnBuffer()),
            0,
            ((LongVector) type).values()[0],
            values);
      }
    }
    return values.vector();
  }
}
