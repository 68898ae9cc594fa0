package io.bennu.engine.scan;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyClock;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.scan.BlockFilter;
import io.bennu.engine.tablet.Delta;
import java.util.List;

/** Bounds that hold whatever versions a read sees, since a row's key never changes. */
final class KeyBounds {
  private KeyBounds() {}

  /** Those of the ROW_TIMESTAMP column among a delta's new rows, and none on the others. */
  static BlockFilter.Statistics of(Delta delta, KeyClock clock, List<Column> columns) {
    return new BlockFilter.Statistics() {
      @Override
      public long min(int column) {
        return RowTimestamps.marks(columns.get(column))
            ? clock.firstKey(delta.minOwnTimestamp())
            : Long.MIN_VALUE;
      }

      @Override
      public long max(int column) {
        return RowTimestamps.marks(columns.get(column))
            ? clock.lastKey(delta.maxOwnTimestamp())
            : Long.MAX_VALUE;
      }
    };
  }
}
