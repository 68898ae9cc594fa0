package io.bennu.engine.constraint;

import io.bennu.api.catalog.Index;
import io.bennu.exec.index.IndexEntries;

/**
 * What commits need to keep one index up. They leave one that is being built alone until that has
 * caught up with them.
 */
public final class KeptIndex {
  private IndexEntries entries;
  private Index compiled;
  private boolean filled;

  KeptIndex(Index index) {
    this.entries = new IndexEntries(index);
    this.compiled = index;
    this.filled = index.state() != Index.State.BUILDING;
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

  /** Needs the commit lock. */
  boolean isFilled() {
    return filled;
  }

  /** Needs the commit lock. */
  public void setFilled() {
    filled = true;
  }
}
