package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import java.util.List;

/** Bounds on the values that one read sees in some {@link NewRows} that lie in one chunk. */
record ChunkBounds(Rows rows, Chunk chunk, List<Column> columns, Visibility read)
    implements ColumnBounds {
  @Override
  public long textBytes(Column column) {
    return column.id() < 0 ? 0 : chunk.byteSize(column.id(), rows.count());
  }

  @Override
  public ValueBounds of(int index) {
    Column column = columns.get(index);
    boolean asStored = column.id() >= 0
        && (column.isKey()
            || !(read.lifetimes().cellsExpire() || rows.isChangedFor(column.id(), read)));
    return asStored ? chunk.bounds(column.id()) : ValueBounds.UNKNOWN;
  }
}
