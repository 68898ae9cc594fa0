package io.bennu.engine.heat;

import io.bennu.api.key.Key;
import io.bennu.engine.tablet.RowKeys;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A table's stored keys, cut into ranges that hold about as many rows each. */
final class Bands {
  private static final int MOST = 32;

  private final RowKeys rowKeys;

  /** The first band also has all that lies before its start. */
  private final List<Key> starts;

  /** Takes the result of {@link LiveKeys#spreadOver}. */
  Bands(RowKeys rowKeys, List<Key> spread) {
    this.rowKeys = rowKeys;
    int count = Math.min(MOST, spread.size());
    starts = IntStream.range(0, count)
        .mapToObj(band -> spread.get(band * spread.size() / count))
        .toList();
  }

  /** A table without rows has one. */
  int count() {
    return Math.max(1, starts.size());
  }

  /** The stored key of a row; {@link Key#MAX} after the last band, and if there are no rows. */
  Key start(int band) {
    return band < starts.size() ? starts.get(band) : Key.MAX;
  }

  Key stored(Touch wholeKey) {
    return rowKeys.stored(wholeKey.start());
  }

  BitSet touchedBy(Touch touch) {
    BitSet bands = new BitSet(MOST);
    Key end = touch.end();
    if (end == null) {
      bands.set(holding(stored(touch)));
      return bands;
    }
    for (int bucket = 0; bucket < rowKeys.bucketCount(); bucket++) {
      int first = holding(rowKeys.inBucket(bucket, touch.start()));
      Key storedEnd = rowKeys.inBucket(bucket, end);
      int last = holding(storedEnd);
      bands.set(first, last > first && start(last).equals(storedEnd) ? last : last + 1);
    }
    return bands;
  }

  private int holding(Key stored) {
    int found = Collections.binarySearch(starts, stored);
    return found >= 0 ? found : Math.max(0, -found - 2);
  }
}
