package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbered rows, each with one <em>stored state</em> in columns. A block never changes; what
 * happens to its rows later is kept by row number in {@link ChangeList}s.
 *
 * <p>A row is <em>simple</em> if its stored state is that of a single upsert. Otherwise the state
 * is the outcome of the versions in the block's {@link #history}.
 */
public interface Block {
  int rowCount();

  /** The row keys, salt included, without codes. */
  BytesVector keys();

  /** The stored values of some rows. A column that a row never set reads as its default. */
  Vector read(Column column, Rows rows, ColumnBuffer buffer);

  /** The empty marker: whether the row exists in its stored state. */
  boolean isLive(int row);

  boolean allLive();

  /** Whether the read sees every stored state. */
  boolean isVisible(Visibility visibility);

  Versions versions();

  /** The kept versions of the rows that are not simple, oldest first. */
  ChangeList history();

  /** Further versions of a row that is not simple. None of them decides its stored state. */
  default List<Archive> archives(int row) {
    return List.of();
  }

  /** Changes since the stored states that have been written to disk, in commit order. */
  ChangeList patch();

  /** The average, to bound the size of batches by. */
  int bytesPerRow();

  /** When the stored states were written. */
  interface Versions {
    /** The greatest timestamp among the row's versions. */
    long timestamp(int row);

    /** The greatest commit number among the row's versions. */
    long commit(int row);

    /** The ascending ids of the columns that a simple row's upsert set; null for any other row. */
    int @Nullable [] columnsSet(int row);
  }
}
