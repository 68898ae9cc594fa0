package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.scan.BlockFilter;
import java.util.List;

/** Statistics that come from the {@link ValueBounds} of each of a filter's columns. */
interface ColumnBounds extends BlockFilter.Statistics {
  ValueBounds of(int column);

  Rows rows();

  List<Column> columns();

  /** About the size of the texts or binary values that the block stores of a column. */
  long textBytes(Column column);

  @Override
  default int rowCount() {
    return rows().count();
  }

  @Override
  default long valueBytes() {
    return columns().stream()
        .mapToLong(column -> column.type().storedAsLong()
            ? (long) Long.BYTES * rowCount()
            : (long) Integer.BYTES * rowCount() + textBytes(column))
        .sum();
  }

  @Override
  default long min(int column) {
    return of(column).min();
  }

  @Override
  default long max(int column) {
    return of(column).max();
  }

  @Override
  default boolean hasNulls(int column) {
    return of(column).hasNulls();
  }
}
