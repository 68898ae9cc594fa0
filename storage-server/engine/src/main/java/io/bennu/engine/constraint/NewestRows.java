package io.bennu.engine.constraint;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.tablet.Tablets;
import io.bennu.exec.constraint.CurrentRows;
import org.jspecify.annotations.Nullable;

/** Rows as every commit so far has left them, published or not. Needs the commit lock. */
final class NewestRows implements CurrentRows {
  private final Stamp stamp;
  private final @Nullable ResolvedRows[] found;
  private final ColumnBuffer buffer = new ColumnBuffer();

  /** Looks up {@code count} stored keys for the commit with this stamp. */
  NewestRows(Tablets tablets, BytesVector keys, int from, int count, Stamp stamp) {
    this.stamp = stamp;
    this.found = new ResolvedRows[count];
    for (int position = 0; position < count; position++) {
      int key = from + position;
      Rows row = tablets.probe(keys, key, KeySearch.hash(keys, key));
      found[position] = row == null ? null : new ResolvedRows(row, Visibility.ALL);
    }
  }

  @Override
  public boolean exists(int position) {
    ResolvedRows row = found[position];
    if (row == null) {
      return false;
    }
    boolean[] absent = row.absent();
    return absent == null || !absent[0];
  }

  @Override
  public void appendValue(int position, Column column, VectorBuilder out) {
    out.append(requireNonNull(found[position]).read(column, buffer), 0);
  }

  @Override
  public boolean outlastsCommit(int position) {
    Rows row = mayOutlast(position);
    return row != null
        && new VersionFinder(row, Visibility.ALL).isDecidedAfter(row.from(), stamp.timestamp());
  }

  @Override
  public boolean outlastsCommit(int position, Column column) {
    Rows row = mayOutlast(position);
    return row != null
        && new VersionFinder(row, Visibility.ALL)
            .isDecidedAfter(row.from(), column.id(), stamp.timestamp());
  }

  private @Nullable Rows mayOutlast(int position) {
    ResolvedRows row = found[position];
    return row != null && stamp.backdated() ? row.rows() : null;
  }
}
