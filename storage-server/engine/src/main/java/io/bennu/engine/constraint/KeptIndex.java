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
  private IndexEntries entries;
  private Index compiled;
  private @Nullable KeyRange unfilled;

  KeptIndex(Index index) {
    this.entries = new IndexEntries(index);
    this.compiled = index;
    this.unfilled = index.state() == Index.State.BUILDING ? KeyRange.ALL : null;
  }

  /** DDL may change what an index's columns hold. Needs the commit lock. */
  @SuppressWarnings("ReferenceEquality") // The catalog keeps one instance until it changes.
  IndexEntries entries(Index index) {
    if (index != compiled) {
      entries = new IndexEntries(index);
      compiled = index;
    }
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
