package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.engine.stripe.Directory;
import java.util.List;

/**
 * Bounds on the values that one read sees in a group. Those of a key column always hold; another's
 * come from its stored page and its layers, or else are unknown.
 */
final class GroupBounds implements ColumnBounds {
  private final Rows rows;
  private final GroupParts parts;
  private final KeyColumnBounds keyBounds;
  private final List<Column> columns;
  private final Visibility read;

  GroupBounds(
      Rows all,
      GroupParts parts,
      KeyColumnBounds keyBounds,
      List<Column> columns,
      Visibility read) {
    this.rows = all;
    this.parts = parts;
    this.keyBounds = keyBounds;
    this.columns = columns;
    this.read = read;
  }

  @Override
  public Rows rows() {
    return rows;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public long textBytes(Column column) {
    int entry = column.id() < 0 ? -1 : parts.entryOf(column);
    return entry < 0 ? 0 : parts.directory().textBytes(entry);
  }

  @Override
  public ValueBounds of(int index) {
    Column column = columns.get(index);
    if (column.isKey() && column.id() >= 0) {
      return keyBounds.of(column.id());
    }
    Directory directory = parts.directory();
    int entry = column.id() < 0 ? -1 : directory.find(column.id());
    if (entry < 0) {
      return ValueBounds.UNKNOWN;
    }
    Block block = rows.block();
    ValueBounds stored =
        new ValueBounds(directory.min(entry), directory.max(entry), directory.hasNulls(entry));
    if (rows.isChangedFor(column.id(), read)
        || read.lifetimes().cellCutoff(column.id(), read.now()) >= block.minTimestamp()) {
      return ValueBounds.UNKNOWN;
    } else if (block.isVisible(read) || block.layers().isEmpty()) {
      return stored;
    }
    Rewind rewind = Rewind.of(rows, read);
    return rewind == null ? ValueBounds.UNKNOWN : rewind.bounds(column.id(), stored);
  }
}
