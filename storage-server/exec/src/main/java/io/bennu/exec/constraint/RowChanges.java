package io.bennu.exec.constraint;

import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import java.util.BitSet;

/**
 * Some rows of a table before and after a commit. In the batches a column's index is its id, and a
 * row has the same position in both. Columns are worked out when they are first asked for.
 */
public final class RowChanges {
  private final WrittenRows commit;
  private final CurrentRows current;

  private final Batch before;
  private final boolean[] existed;
  private final Batch after;
  private final boolean[] exists;

  RowChanges(
      WrittenRows commit,
      CurrentRows current,
      Batch before,
      boolean[] existed,
      Batch after,
      boolean[] exists) {
    this.commit = commit;
    this.current = current;

    this.before = before;
    this.existed = existed;
    this.after = after;
    this.exists = exists;
  }

  /** Every row, whether or not it exists; only the key columns are meaningful. */
  public Batch all() {
    return before;
  }

  /** The rows at the first {@code count} of these positions, which are ascending. */
  public RowChanges select(int[] positions, int count) {
    return new RowChanges(commit, current, before.select(positions, count), existed, after, exists);
  }

  /** The rows that may come, go, or get another value in one of these columns. */
  public RowChanges affecting(BitSet columnIds) {
    if (current.mayRevive() || commit.mayChange(columnIds)) {
      return this;
    }
    int[] created = new int[before.rowCount()];
    return select(created, Batches.flagged(before, existed, false, created));
  }

  /** The rows that existed, as they were. There may be none. */
  public Batch before() {
    return flagged(before, existed);
  }

  /** The rows that will exist, as they will be. There may be none. */
  public Batch after() {
    return flagged(after, exists);
  }

  /** Likewise without those that are written so far in the past that they have expired already. */
  public Batch liveAfter() {
    if (!current.expiresRows()) {
      return after();
    }
    boolean[] live = exists.clone();
    for (int row = 0; row < before.rowCount(); row++) {
      int position = before.position(row);
      live[position] &= existed[position] || !current.hasExpired(lastWrite(position));
    }
    return flagged(after, live);
  }

  /** The timestamp that the last upsert of a row will have. */
  public long lastWrite(int position) {
    return current.lastWrite(position, before);
  }

  private Batch flagged(Batch values, boolean[] flags) {
    int[] positions = new int[before.rowCount()];
    int count = Batches.flagged(before, flags, true, positions);
    return count == values.size() ? values.select(null, count) : values.select(positions, count);
  }
}
