package io.bennu.api.cell;

import io.bennu.api.catalog.TableName;
import io.bennu.api.key.KeyRange;
import java.util.List;

/**
 * A get or a scan of any table's cells. Each version of a cell is a row of the result: the table's
 * key columns (a raw table has one, of bytes), then the family as text, the qualifier as bytes, the
 * timestamp, and the value as bytes, in the form that {@link Cells#VALUE} describes. They come by
 * key, family and qualifier, newest first. A wide row spans batches.
 *
 * @param rows in any order, and they may overlap. {@link ByteKeys} makes those of a raw table, and
 *     a {@link io.bennu.api.key.KeyCodec} those of any other.
 * @param reverse whether the rows come last first. Each row's cells keep their order.
 * @param rowLimit how many of the rows that have such cells to read
 */
public record CellScan(
    TableName table, List<KeyRange> rows, boolean reverse, CellFilter filter, long rowLimit) {
  public static final long ALL_ROWS = Long.MAX_VALUE;
}
