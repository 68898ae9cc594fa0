package io.bennu.engine.scan;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.TableScan;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.tablet.Tablet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Visits a batch's worth of keys in the order given, where rows can be fetched only in key order.
 */
record ShuffledPoints(ScanContext scan, List<Key> keys) implements TableScan {
  static boolean ascend(List<Key> keys) {
    return IntStream.range(1, keys.size())
        .allMatch(i -> keys.get(i - 1).compareTo(keys.get(i)) < 0);
  }

  @Override
  public int pieceCount() {
    return 1;
  }

  @Override
  public PieceReader newReader() {
    return new SlicedReader(scan) {
      private Iterator<Rows> found = List.<Rows>of().iterator();

      @Override
      public void open(int piece) {
        found = keys.stream().map(fetch()::get).filter(Objects::nonNull).iterator();
      }

      @Override
      @Nullable
      Slice nextSlice(int rowLimit) {
        return found.hasNext() ? Slice.of(found.next()) : null;
      }

      @Override
      @Nullable
      Tablet currentTablet() {
        return null;
      }
    };
  }

  private Map<Key, Rows> fetch() {
    Map<Key, Rows> rows = new HashMap<>();
    SliceWalk walk = new SliceWalk(
        scan, new KeySelection.Points(keys.stream().distinct().sorted().toList()));
    for (Slice slice = walk.next(); slice != null; slice = walk.next()) {
      for (Rows part : slice.parts()) {
        for (int index = 0; index < part.count(); index++) {
          Key stored = KeySearch.keyAt(part.keys(), part.row(index));
          rows.put(scan.rowKeys().unsalted(stored), part.slice(index, index + 1));
        }
      }
    }
    return rows;
  }
}
