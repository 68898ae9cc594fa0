package io.bennu.engine.block;

import io.bennu.api.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The entries that a read takes of one {@link Layer} after another. One thread at a time. */
final class LayerPicks {
  private final ColumnBuffer buffer = new ColumnBuffer();
  private int[] entries = {};
  private long[] to = {};

  /** For each pick, the index of its row among the rows that are read. */
  int[] indexes = {};

  int count;

  /**
   * Picks the entries of some rows that are valid at a timestamp, and returns their values.
   *
   * @param indexByRow for listed rows, their indexes by number, and -1 for the others
   */
  Vector pick(
      Layer layer, Layer.Summary summary, long timestamp, Rows rows, int @Nullable [] indexByRow) {
    count = layer.countUpTo(timestamp);
    indexes = indexes.length < count ? new int[Math.max(count, 2 * indexes.length)] : indexes;
    layer.rows.unpack(0, count, indexByRow == null ? -rows.from() : 0, indexes);
    if (timestamp < summary.all().to() && rows.isWhole()) {
      return layer.values.read(rows.slice(0, count), buffer);
    }
    for (int entry = 0; indexByRow != null && entry < count; entry++) {
      indexes[entry] = indexByRow[indexes[entry]];
    }
    if (entries.length < count) {
      entries = new int[indexes.length];
      to = new long[indexes.length];
    }
    layer.to.unpack(0, count, to);
    keepValid(timestamp, rows.count());
    return layer.values.read(rows.with(entries, count), buffer);
  }

  /** Without a branch, which could not be predicted: any difference below zero rules one out. */
  private void keepValid(long timestamp, int rowCount) {
    int kept = 0;
    for (int entry = 0, all = count; entry < all; entry++) {
      int index = indexes[entry];
      indexes[kept] = index;
      entries[kept] = entry;
      long outside = (to[entry] - 1 - timestamp) | index | (rowCount - 1 - index);
      kept += (int) (~outside >>> (Long.SIZE - 1));
    }
    count = kept;
  }
}
