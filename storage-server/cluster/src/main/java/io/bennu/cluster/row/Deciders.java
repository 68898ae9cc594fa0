package io.bennu.cluster.row;

import io.bennu.api.Lists;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.Visibility;

/**
 * Picks the versions that decide a {@link State} of one row after another. It is shown them from
 * the newest commit back. A version that is not dated before its commit is later than all before
 * it, and so <em>settles</em> its columns, or if it is a delete the whole row. One thread.
 */
public final class Deciders {
  private final State state;
  private final int[] columnIds;
  private final long upTo;

  /** For each column, the last row in which it was settled. */
  private final long[] settledIn;

  private long row;
  private int unsettled;
  private boolean exists;
  private boolean ended;
  private boolean allSettling;

  public Deciders(State state) {
    this.state = state;
    this.columnIds = Lists.mapToInts(state.columnIds(), id -> id);
    this.upTo = new Visibility(0, state.before()).upTo();
    this.settledIn = new long[columnIds.length];
  }

  public void beginRow() {
    row++;
    unsettled = columnIds.length;
    exists = false;
    ended = false;
    allSettling = true;
  }

  /** Whether no older version matters. */
  public boolean isDone() {
    return ended || (exists && unsettled == 0);
  }

  /** Whether no older version can hide one of those that it was shown. */
  public boolean wereAllSettling() {
    return allSettling;
  }

  /** Whether the next version matters. It has no other columns than the state's. */
  public boolean takes(Version version) {
    if (version.isErase()) {
      ended = true;
      return true;
    } else if (version.timestamp() > upTo) {
      return state.lapses();
    }
    boolean settles = state.order() == State.Order.BY_COMMIT
        || (state.order() == State.Order.BY_DATE && version.timestamp() >= version.time());
    allSettling &= settles;
    if (version.isDelete()) {
      ended = settles;
      return true;
    }
    boolean matters = !exists || state.lapses();
    exists |= settles;
    for (int cell = 0, column = 0; cell < version.cellCount(); cell++) {
      while (columnIds[column] != version.columnId(cell)) {
        column++;
      }
      if (settledIn[column] != row) {
        matters = true;
        if (settles) {
          settledIn[column] = row;
          unsettled--;
        }
      }
    }
    return matters;
  }
}
