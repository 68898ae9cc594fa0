package io.bennu.exec.constraint;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.VectorBuilder;

/** What a store holds under some keys just before a commit, by position among those keys. */
public interface CurrentRows {
  boolean exists(int position);

  /** Appends the newest value of a column outside the key. The row must exist. */
  void appendValue(int position, Column column, VectorBuilder out);

  /** Whether an upsert or delete of the row is dated after the commit, and so outlasts it. */
  boolean outlastsCommit(int position);

  /** Whether a value of the cell, or a delete or lapse of its row, is dated after the commit. */
  boolean outlastsCommit(int position, Column column);

  /**
   * Whether the commit may bring back cells that had expired, by being dated before their expiry.
   */
  boolean mayRevive();

  /** If so, appends the value that a cell will have if the commit upserts its row without it. */
  void appendRevived(int position, Column column, VectorBuilder out);

  /**
   * The timestamp that the last upsert of a row that exists will have after the commit.
   *
   * @param keys has the key columns, by id
   */
  long lastWrite(int position, Batch keys);

  /** Whether the table has a TTL, or has had one. */
  boolean expiresRows();

  /** Whether a row that the commit writes, with this last write, has expired already. */
  boolean hasExpired(long lastWrite);

  /** Finds rows in a store. */
  interface Finder {
    /** Position 0 is that of the key at {@code from}. */
    CurrentRows find(BytesVector keys, int from, int count);
  }
}
