package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.scan.BlockFilter;
import java.util.List;

/** Bounds on the values that one read sees in some {@link NewRows} that lie in one chunk. */
record ChunkBounds(Rows rows, Chunk chunk, List<Column> columns, Visibility read)
    implements BlockFilter.Statistics {
  @Override
  public long min(int column) {
    return of(columns.get(column)).min();
  }

  @Override
  public long max(int column) {
    return of(columns.get(column)).max();
  }

  @Override
  public boolean hasNulls(int column) {
    return of(columns.get(column)).hasNulls();
  }

  private ValueBounds of(Column column) {
    boolean asStored = column.id() >= 0
        && (column.isKey()
            || !(read.lifetimes().cellsExpire() || rows.isChangedFor(column.id(), read)));
    return asStored ? chunk.bounds(column.id()) : ValueBounds.UNKNOWN;
  }
}
