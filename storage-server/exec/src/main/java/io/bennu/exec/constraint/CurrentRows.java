package io.bennu.exec.constraint;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.VectorBuilder;

/** What a store holds under some keys just before a commit, by position among those keys. */
public interface CurrentRows {
  boolean exists(int position);

  /** Appends the newest value of a column outside the key. The row must exist. */
  void appendValue(int position, Column column, VectorBuilder out);

  /** Whether an upsert or delete of the row is dated after the commit, and so outlasts it. */
  boolean outlastsCommit(int position);

  /** Whether a value of the cell, or a delete of its row, is dated after the commit. */
  boolean outlastsCommit(int position, Column column);

  /** Finds rows in a store. */
  interface Finder {
    /** Position 0 is that of the key at {@code from}. */
    CurrentRows find(BytesVector keys, int from, int count);
  }
}
