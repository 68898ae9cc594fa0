package io.bennu.engine.scan;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.scan.BlockFilter;
import io.bennu.engine.block.Group;
import io.bennu.engine.tablet.Delta;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;

/** Bounds that hold whatever versions a read sees, since a row's key never changes. */
final class KeyBounds {
  private KeyBounds() {}

  /** Those of a group's key columns, and none on the others. */
  static BlockFilter.Statistics of(Group group, List<Column> columns) {
    BlockFilter.Statistics stored = group.statistics(columns);
    return only(column -> columns.get(column).isKey(), stored::min, stored::max);
  }

  /** Those of the ROW_TIMESTAMP column among a delta's new rows, and none on the others. */
  static BlockFilter.Statistics of(Delta delta, List<Column> columns) {
    return only(
        column -> RowTimestamps.marks(columns.get(column)),
        column -> delta.minOwnTimestamp(),
        column -> delta.maxOwnTimestamp());
  }

  private static BlockFilter.Statistics only(
      IntPredicate known, IntToLongFunction min, IntToLongFunction max) {
    return new BlockFilter.Statistics() {
      @Override
      public long min(int column) {
        return known.test(column) ? min.applyAsLong(column) : Long.MIN_VALUE;
      }

      @Override
      public long max(int column) {
        return known.test(column) ? max.applyAsLong(column) : Long.MAX_VALUE;
      }
    };
  }
}
