package io.bennu.engine.tablet;

import io.bennu.engine.block.Change;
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

  /**
   * A buffer takes three times its size to double, and a compaction may be making its successor.
   */
  public static final int GROWTH_ROOM = 6;

  private final NewRowsBuilder newRows = new NewRowsBuilder();
  private final NewRowsOrder order = new NewRowsOrder();
  private final AtomicReferenceArray<@Nullable ChangeList> changes;
  private final AtomicLong wastedNanos = new AtomicLong();
  private long changeBytes;
  private long largestChanges;
  private long addedChanges;
  private volatile long changeCount;
  private volatile long byteSize;
  private final AtomicLong minOwnTimestamp = new AtomicLong(Long.MAX_VALUE);
  private final AtomicLong maxOwnTimestamp = new AtomicLong(Long.MIN_VALUE);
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

  /** The memory that it holds, or needs to grow its largest buffer if that is more. */
  public long byteSize() {
    return byteSize;
  }

  public long changeCount() {
    return changeCount;
  }

  /**
   * No new row that its key dates has a smaller timestamp. It may exceed the maximum if there is
   * none.
   */
  public long minOwnTimestamp() {
    return minOwnTimestamp.get();
  }

  public long maxOwnTimestamp() {
    return maxOwnTimestamp.get();
  }

  /** Call for each such row, before it is published. */
  void noteOwnTimestamp(long timestamp) {
    minOwnTimestamp.setRelease(Math.min(minOwnTimestamp.getPlain(), timestamp));
    maxOwnTimestamp.setRelease(Math.max(maxOwnTimestamp.getPlain(), timestamp));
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
    ChangeList after = (before == null ? ChangeList.EMPTY : before).append(row, data, change);
    if (!after.equals(before)) {
      changeBytes += after.byteSize() - (before == null ? 0 : before.byteSize());
      largestChanges = Math.max(largestChanges, after.byteSize());
      changes.setRelease(block, after);
    }
    addedChanges++;
  }

  /** Whether the commit that is being applied has written a row of a block already. */
  boolean wasWrittenBy(long commit, int block, int row) {
    if (block == 0 && (row >= newRows().rowCount() || newRows().commit(row) == commit)) {
      return true;
    }
    ChangeList list = changes(block);
    int last = list.lastCommit() == commit ? list.last(row) : ChangeList.NONE;
    return last != ChangeList.NONE && Change.commit(list.data(), list.start(last)) == commit;
  }

  /**
   * Counts a changed row's key, which the table's journal holds until this delta is written out.
   */
  void noteJournaled(int keyBytes) {
    changeBytes += keyBytes;
  }

  /** Ends a round of additions, none of them older than the commit. */
  void noteAdded(long commit) {
    byteSize = Math.max(
        changeBytes + newRows().byteSize(),
        GROWTH_ROOM * Math.max(largestChanges, newRows.largestBuffer()));
    if (changeCount != addedChanges) {
      changeCount = addedChanges;
    }
    if (commit < firstCommit) {
      firstCommit = commit;
    }
  }
}
