package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.scan.BlockFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds on the values that one read sees in a group. Those of a key column always hold; another's
 * come from its stored page or from an {@link Image}, or else are unknown.
 */
final class GroupBounds implements BlockFilter.Statistics {
  private final Rows rows;
  private final PageDirectory directory;
  private final List<Column> columns;
  private final Visibility read;
  private final boolean settled;
  private boolean imageSought;
  private @Nullable Image found;

  GroupBounds(Rows all, PageDirectory directory, List<Column> columns, Visibility read) {
    this.rows = all;
    this.directory = directory;
    this.columns = columns;
    this.read = read;
    this.settled = !all.isChangedFor(read) && all.block().isVisible(read);
  }

  /** Looking for it reads the group's patch, which a test of the key alone must not. */
  private @Nullable Image image() {
    if (!imageSought) {
      imageSought = true;
      Images images = Images.toServe(rows, read);
      found = images == null ? null : images.find(rows, read);
    }
    return found;
  }

  @Override
  public long min(int column) {
    int entry = storedEntry(column);
    Block.Encoded built = entry < 0 ? built(column) : null;
    return entry >= 0 ? directory.min(entry) : built != null ? built.min() : Long.MIN_VALUE;
  }

  @Override
  public long max(int column) {
    int entry = storedEntry(column);
    Block.Encoded built = entry < 0 ? built(column) : null;
    return entry >= 0 ? directory.max(entry) : built != null ? built.max() : Long.MAX_VALUE;
  }

  @Override
  public boolean hasNulls(int column) {
    int entry = storedEntry(column);
    Block.Encoded built = entry < 0 ? built(column) : null;
    return entry >= 0 ? directory.hasNulls(entry) : built == null || built.hasNulls();
  }

  /** The column's entry in the directory if its bounds hold, or else a negative number. */
  private int storedEntry(int index) {
    Column column = columns.get(index);
    Image image = column.isKey() ? null : image();
    boolean holds = column.isKey()
        || (image != null
            ? !image.hasCorrections()
            : settled
                && read.lifetimes().cellCutoff(column.id(), read.now())
                    < rows.block().minTimestamp());
    return holds && column.id() >= 0 ? directory.find(column.id()) : -1;
  }

  private Block.@Nullable Encoded built(int index) {
    Column column = columns.get(index);
    Image image = image();
    return image == null || column.id() < 0 ? null : image.column(column, rows, read, null);
  }
}
