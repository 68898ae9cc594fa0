package io.bennu.engine.tablet;

import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.NewRowsBuilder;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * What a tablet holds in memory only: its new rows, and the changes to each of its blocks.
 * {@link TabletWriter} adds to it under the commit lock; any thread may read it.
 */
public final class Delta {
  /** What {@link #firstCommit} returns when there is nothing. */
  public static final long EMPTY = Long.MAX_VALUE;

  private final NewRowsBuilder newRows = new NewRowsBuilder();
  private final NewRowsOrder order = new NewRowsOrder();
  private final AtomicReferenceArray<@Nullable ChangeList> changes;
  private final AtomicLong wastedNanos = new AtomicLong();
  private long changeBytes;
  private volatile long byteSize;
  private volatile long firstCommit = EMPTY;

  Delta(int blockCount) {
    changes = new AtomicReferenceArray<>(blockCount);
  }

  public NewRows newRows() {
    return newRows.published();
  }

  public NewRowsOrder order() {
    return order;
  }

  public long byteSize() {
    return byteSize;
  }

  /** The log is needed from this commit on. */
  public long firstCommit() {
    return firstCommit;
  }

  /** About how much time reads have spent that they would not have on a compacted tablet. */
  public AtomicLong wastedNanos() {
    return wastedNanos;
  }

  ChangeList changes(int block) {
    ChangeList list = changes.get(block);
    return list == null ? ChangeList.EMPTY : list;
  }

  NewRowsBuilder builder() {
    return newRows;
  }

  void addChange(int block, int row, byte[] data, int change) {
    ChangeList before = changes.get(block);
    ChangeList after = changes(block).append(row, data, change);
    changeBytes += after.byteSize() - (before == null ? 0 : before.byteSize());
    changes.setRelease(block, after);
  }

  /** Ends a round of additions, none of them older than the commit. */
  void noteAdded(long commit) {
    byteSize = changeBytes + newRows().byteSize();
    if (commit < firstCommit) {
      firstCommit = commit;
    }
  }
}
