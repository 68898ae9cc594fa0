package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.stripe.Directory;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The bounds of a group's key columns. Unlike the others they stay in memory, so that a scan for a
 * range of a later key part, such as a time, reads nothing of the groups that it passes over.
 */
final class KeyColumnBounds {
  /** Each is a column id times two, plus one if it has NULLs; the minimum; and the maximum. */
  private static final int LONGS = 3;

  private final long[] bounds;

  private KeyColumnBounds(long[] bounds) {
    this.bounds = bounds;
  }

  static KeyColumnBounds of(List<Column> columns, Directory directory) {
    return new KeyColumnBounds(columns.stream()
        .filter(Column::isKey)
        .mapToInt(column -> directory.find(column.id()))
        .filter(entry -> entry >= 0)
        .mapToObj(entry -> LongStream.of(
            2L * directory.columnId(entry) + (directory.hasNulls(entry) ? 1 : 0),
            directory.min(entry),
            directory.max(entry)))
        .flatMapToLong(longs -> longs)
        .toArray());
  }

  static KeyColumnBounds read(ByteReader in) {
    long[] bounds = new long[LONGS * in.getItemCount()];
    Arrays.setAll(bounds, index -> index % LONGS == 0 ? in.getCount() : in.getLong());
    return new KeyColumnBounds(bounds);
  }

  void write(ByteWriter out) {
    out.putCount(bounds.length / LONGS);
    for (int at = 0; at < bounds.length; at += LONGS) {
      out.putCount((int) bounds[at]);
      out.putLong(bounds[at + 1]);
      out.putLong(bounds[at + 2]);
    }
  }

  ValueBounds of(int columnId) {
    for (int at = 0; at < bounds.length; at += LONGS) {
      if (bounds[at] / 2 == columnId) {
        return new ValueBounds(bounds[at + 1], bounds[at + 2], bounds[at] % 2 == 1);
      }
    }
    return ValueBounds.UNKNOWN;
  }
}
