package io.bennu.cluster.foreign;

import io.bennu.api.Lists;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.cluster.base.ForeignTables;
import io.bennu.cluster.row.CellFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One scan, in pieces that threads can share: the ranges of one region, or some single rows.
 *
 * @param list ranges of row keys, in the scan's direction
 * @param gets whether each range is of one row, whose wanted cells are few
 */
record Pieces(
    String table,
    List<List<KeyRange>> list,
    boolean reverse,
    boolean gets,
    KeySelection.@Nullable SkipPattern skips,
    ForeignTables.Wanted wanted) {
  private static final int ROWS_PER_GET = 128;

  static Pieces of(
      ForeignTables tables,
      String table,
      KeySelection keys,
      boolean reverse,
      ForeignTables.Wanted wanted) {
    List<KeyRange> ranges = plain(KeyPrefixes.ranges(keys));
    boolean singles = Lists.all(ranges, Pieces::isOneRow);
    List<List<KeyRange>> list = singles ? inChunks(ranges) : byRegion(ranges, tables.starts(table));
    if (reverse) {
      list.forEach(Collections::reverse);
      Collections.reverse(list);
    }
    return new Pieces(
        table,
        list,
        reverse,
        singles && wanted.versions() == 1 && wanted.namesEachCell(),
        !reverse && keys instanceof KeySelection.Ranges given ? given.skips() : null,
        wanted);
  }

  /** The ranges of the bytes whose {@link ByteKeys} lie in these. */
  static List<KeyRange> plain(List<KeyRange> ranges) {
    List<KeyRange> plain = new ArrayList<>(ranges.size());
    for (KeyRange range : ranges) {
      Key start = ByteKeys.firstFrom(range.start());
      Key end = ByteKeys.firstFrom(range.end());
      if (start.compareTo(end) < 0) {
        plain.add(new KeyRange(start, end));
      }
    }
    return plain;
  }

  private static List<List<KeyRange>> inChunks(List<KeyRange> rows) {
    List<List<KeyRange>> chunks = new ArrayList<>();
    for (int from = 0; from < rows.size(); from += ROWS_PER_GET) {
      chunks.add(new ArrayList<>(rows.subList(from, Math.min(rows.size(), from + ROWS_PER_GET))));
    }
    return chunks;
  }

  private static boolean isOneRow(KeyRange range) {
    int length = range.start().bytes().length;
    return length > 0 && length <= CellFormat.MAX_KEY_BYTES && ForeignTables.isSingle(range);
  }

  private static List<List<KeyRange>> byRegion(List<KeyRange> ranges, List<Key> starts) {
    List<List<KeyRange>> regions = new ArrayList<>();
    int last = -1;
    for (KeyRange range : ranges) {
      int found = Collections.binarySearch(starts, range.start());
      Key start = range.start();
      for (int region = found >= 0 ? found : -found - 2;
          start.compareTo(range.end()) < 0;
          region++) {
        Key end =
            Key.min(range.end(), region + 1 < starts.size() ? starts.get(region + 1) : Key.MAX);
        if (region != last) {
          regions.add(new ArrayList<>());
          last = region;
        }
        regions.get(regions.size() - 1).add(new KeyRange(start, end));
        start = end;
      }
    }
    return regions;
  }
}
