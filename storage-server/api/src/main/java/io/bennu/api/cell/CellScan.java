package io.bennu.api.cell;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeyRange;
import io.bennu.api.type.TypeKind;
import java.util.List;

/**
 * A get or a scan of cells, in a raw table or any other whose key is one ascending VARCHAR or
 * VARBINARY. Each version of a cell is a row of the result: the row's key, the family as text, the
 * qualifier as bytes, the timestamp, and the value as {@link Cells#VALUE} has it. They come by key,
 * family and qualifier, newest first. A wide row spans batches.
 *
 * @param rows made with {@link ByteKeys}, in any order; they may overlap
 * @param reverse whether the rows come last first. Each row's cells keep their order.
 * @param rowLimit how many of the rows that have such cells to read
 */
public record CellScan(
    TableName table, List<KeyRange> rows, boolean reverse, CellFilter filter, long rowLimit) {
  public static final long ALL_ROWS = Long.MAX_VALUE;

  /** Those of its result. */
  public static List<Column> columns(TableSchema table) {
    Column key = table.key().get(table.key().size() - 1).column();
    return List.of(key, Cells.FAMILY, Cells.QUALIFIER_BYTES, Cells.TIMESTAMP, Cells.VALUE);
  }

  /** Refuses a table with another key after its first {@code hiddenParts}, or without a family. */
  public void requireFitting(TableSchema schema, int hiddenParts) {
    KeyPart part = schema.key().get(schema.key().size() - 1);
    TypeKind kind = part.column().type().kind();
    if (schema.key().size() != hiddenParts + 1
        || part.descending()
        || part.column().nullable()
        || (kind != TypeKind.VARCHAR
            && kind != TypeKind.VARBINARY
            && kind != TypeKind.VARBINARY_ENCODED)) {
      throw SqlError.UNSUPPORTED.with(
          "The key of %s is not one ascending VARCHAR or VARBINARY that is NOT NULL. Read its cells in SQL, from TABLE(CELLS('%s'))."
              .formatted(table, table));
    }
    for (CellFilter.Columns columns : filter.columns()) {
      if (!columns.family().equals(CellFilter.EVERY_FAMILY)) {
        Cells.requireFamily(schema, columns.family());
      }
    }
  }
}
