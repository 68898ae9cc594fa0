package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Works out what one read sees of some rows of a block, for {@link ResolvedRows}. */
sealed interface Resolver permits Overlay, Resolution {
  /** True at the index of each row that does not exist, or null if all do. */
  boolean @Nullable [] absent();

  /** The values of absent rows mean nothing. */
  Vector read(Column column, ColumnBuffer buffer);

  /** How many changes it has looked at so far. */
  long steps();
}
