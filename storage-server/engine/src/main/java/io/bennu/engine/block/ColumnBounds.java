package io.bennu.engine.block;

import io.bennu.api.scan.BlockFilter;

/** Statistics that come from the {@link ValueBounds} of each of a filter's columns. */
interface ColumnBounds extends BlockFilter.Statistics {
  ValueBounds of(int column);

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
