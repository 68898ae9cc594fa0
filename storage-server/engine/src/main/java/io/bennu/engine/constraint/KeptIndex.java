package io.bennu.engine.constraint;

import io.bennu.api.catalog.Index;
import io.bennu.api.key.KeyRange;
import io.bennu.exec.index.IndexEntries;
import org.jspecify.annotations.Nullable;

/**
 * What commits need to keep one index up. While it is being built, it has the entries of exactly
 * those rows that lie outside one range of keys, and commits leave the rows inside to the build.
 */
public final class KeptIndex {
  private final IndexEntries entries;
  private @Nullable KeyRange unfilled;

  KeptIndex(Index index) {
    this.entries = new IndexEntries(index);
    this.unfilled = index.state() == Index.State.BUILDING ? KeyRange.ALL : null;
  }

  public IndexEntries entries() {
    return entries;
  }

  /** The table's keys, without salt, whose rows have no entries yet. Needs the commit lock. */
  @Nullable
  KeyRange unfilled() {
    return unfilled;
  }

  /** Needs the commit lock. */
  public void setUnfilled(@Nullable KeyRange keys) {
    unfilled = keys;
  }
}
