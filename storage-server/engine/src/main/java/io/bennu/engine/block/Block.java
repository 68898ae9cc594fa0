package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import java.util.List;
import java.util.function.IntPredicate;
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

  /** No version that it keeps is dated before this. */
  long minTimestamp();

  /** No stored state is dated after this. */
  long maxTimestamp();

  long maxCommit();

  /** Whether the read is late enough for every stored state. They may have expired. */
  default boolean isVisible(Visibility visibility) {
    return visibility.sees(maxTimestamp(), maxCommit());
  }

  /** The same for some of its rows. It may err towards false. */
  default boolean isVisible(Rows some, Visibility visibility) {
    return isVisible(visibility);
  }

  Versions versions();

  /** A list with the kept versions of a row that is not simple, together and oldest first. */
  ChangeList history(int row);

  /** Further versions of a row that is not simple. None of them decides its stored state. */
  default List<Archive> archives(int row) {
    return List.of();
  }

  /** The history again, by column. None only if no row has a history. */
  default List<Layers> layers() {
    return List.of();
  }

  /** Changes since the stored states that have been written to disk. */
  default Patch patches() {
    return Patch.NONE;
  }

  /** Reads the {@link #patches}. */
  default ChangeList patch() {
    return patches().changes();
  }

  default boolean hasPatch() {
    return patches().count() > 0;
  }

  /** Whether every column that it stores passes the test. */
  boolean storesOnly(IntPredicate columnId);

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
