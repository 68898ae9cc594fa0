package io.bennu.engine.block;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.engine.blob.Part;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * {@link Change}s to the rows of one block, in the order that they were added, and indexed by row.
 * One thread appends while others read; a reader finds at least the changes that were published
 * before it fetched the list. As bytes, each change follows its row number (4).
 */
public final class ChangeList implements Part {
  public static final ChangeList EMPTY = new ChangeList(new byte[0], 0, 0);

  /** Ends a walk over a row's changes. */
  public static final int NONE = -1;

  private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

  /** About how many changes can be passed in order for the cost of following one link. */
  private static final int PASS_STEPS_PER_LINK = 4;

  private final byte[] data;
  private final int[] starts;

  /** Hash chains by row, newest first: each link is the index of a change plus one, or 0. */
  private final AtomicIntegerArray heads;

  private final int[] links;
  private final long[] changedRows;
  private int count;
  private int size;
  private int largestChange;
  private long lastCommit;
  private long minTimestamp = Long.MAX_VALUE;
  private long lastTimestamp;
  private boolean hasErase;

  /** The count while no change is dated before an earlier one, and none is an erase; then 0. */
  private final AtomicInteger countInDateOrder = new AtomicInteger();

  /** The changes of all commits after this one lie at the end, in commit order. */
  private long orderedAfter;

  private ChangeList(byte[] data, int capacity, int rowLimit) {
    this.data = data;
    this.starts = new int[capacity];
    this.links = new int[capacity];
    this.heads = new AtomicIntegerArray(Math.max(1, Integer.highestOneBit(capacity) * 2));
    this.changedRows = new long[(rowLimit + Long.SIZE - 1) / Long.SIZE];
  }

  /** Takes over the result of {@link #toBytes}. */
  public static ChangeList fromBytes(byte[] bytes) {
    int count = 0;
    int rowLimit = 0;
    for (int at = 0; at < bytes.length; at = Change.end(bytes, at + Integer.BYTES)) {
      rowLimit = Math.max(rowLimit, Bytes.getInt(bytes, at) + 1);
      count++;
    }
    return new ChangeList(bytes, count, rowLimit).indexUpTo(bytes.length);
  }

  /** Writes one change of what {@link #fromBytes} reads. */
  public static void put(int row, Version version, ByteWriter out) {
    out.reserve(Integer.BYTES);
    Bytes.setInt(out.array(), out.size() - Integer.BYTES, row);
    out.put(version.data(), version.start(), version.start() + version.byteSize());
  }

  /** For the appending thread only. */
  public byte[] toBytes() {
    return Arrays.copyOf(data, size);
  }

  /** Adds a copy of a change, and returns this list or the larger one that takes its place. */
  public ChangeList append(int row, byte[] source, int change) {
    int length = Change.end(source, change) - change;
    long needed = (long) size + Integer.BYTES + length;
    ChangeList list = this;
    if (needed > data.length || count == starts.length || row / Long.SIZE >= changedRows.length) {
      if (needed > MAX_BYTES) {
        throw SqlError.LIMIT_EXCEEDED.with(
            "The versions of one group of rows take more than 2 GB.");
      }
      int bytes = (int) Math.max(data.length, Math.min(MAX_BYTES, needed + needed / 2));
      int rowLimit =
          Math.max(changedRows.length * Long.SIZE, Math.max(Batch.MAX_ROWS, row + row / 2));
      list = new ChangeList(
              Arrays.copyOf(data, bytes), Math.max(starts.length, count + count / 2 + 2), rowLimit)
          .indexUpTo(size);
    }
    Bytes.setInt(list.data, size, row);
    System.arraycopy(source, change, list.data, size + Integer.BYTES, length);
    return list.indexUpTo((int) needed);
  }

  private ChangeList indexUpTo(int end) {
    while (size < end) {
      int row = Bytes.getInt(data, size);
      int bucket = row & (heads.length() - 1);
      starts[count] = size + Integer.BYTES;
      links[count] = heads.getPlain(bucket);
      changedRows[row / Long.SIZE] |= 1L << row;
      long commit = Change.commit(data, starts[count]);
      orderedAfter = commit < lastCommit ? lastCommit : orderedAfter;
      lastCommit = Math.max(lastCommit, commit);
      long timestamp = Change.timestamp(data, starts[count]);
      minTimestamp = Math.min(minTimestamp, timestamp);
      hasErase |= Change.isErase(data, starts[count]);
      size = Change.end(data, starts[count]);
      largestChange = Math.max(largestChange, size - starts[count]);
      boolean inOrder =
          countInDateOrder.getPlain() == count && timestamp >= lastTimestamp && !hasErase;
      lastTimestamp = timestamp;
      heads.setRelease(bucket, ++count);
      countInDateOrder.setRelease(inOrder ? count : 0);
    }
    return this;
  }

  /** This list, or the empty one if all of its changes are too late for a read. */
  ChangeList seenBy(Visibility read) {
    return minTimestamp > read.upTo() && !hasErase ? EMPTY : this;
  }

  /**
   * For each of {@code rowCount} rows from {@code firstRow} on, an index from which a walk back
   * meets all its changes up to the timestamp. It finds them in one pass back from that time, and
   * returns null where walking from {@link #last} is as quick.
   */
  int @Nullable [] lastUpTo(long timestamp, int firstRow, int rowCount, int blockRows) {
    int total = countInDateOrder.getAcquire();
    if (total == 0 || Change.timestamp(data, starts[total - 1]) <= timestamp) {
      return null;
    }
    int early = 0;
    for (int late = total; early < late; ) {
      int middle = (early + late) >>> 1;
      if (Change.timestamp(data, starts[middle]) <= timestamp) {
        early = middle + 1;
      } else {
        late = middle;
      }
    }
    long spared = (long) (total - early) * rowCount / blockRows;
    if (spared <= rowCount) {
      return null;
    }
    int[] found = new int[rowCount];
    Arrays.fill(found, NONE);
    int missing = rowCount;
    int stop = (int) Math.max(0, early - PASS_STEPS_PER_LINK * spared);
    for (int index = early - 1; index >= stop && missing > 0; index--) {
      int at = row(index) - firstRow;
      if (at >= 0 && at < rowCount && found[at] == NONE) {
        found[at] = index;
        missing--;
      }
    }
    for (int at = 0; stop > 0 && missing > 0 && at < rowCount; at++) {
      found[at] = found[at] == NONE ? last(firstRow + at) : found[at];
    }
    return found;
  }

  boolean hasErase() {
    return hasErase;
  }

  /**
   * In a list that is sorted by row and timestamp, the first change of a row that is dated after
   * the timestamp, or else the row's last change, whose index is given.
   */
  int firstDatedAfter(int last, long timestamp) {
    int row = row(last);
    int late = last;
    int early = last - 1;
    for (int step = 2; early >= 0 && isDatedAfter(early, row, timestamp); step *= 2) {
      late = early;
      early = Math.max(-1, early - step);
    }
    while (late - early > 1) {
      int middle = (early + late) >>> 1;
      if (isDatedAfter(middle, row, timestamp)) {
        late = middle;
      } else {
        early = middle;
      }
    }
    return late;
  }

  private boolean isDatedAfter(int index, int row, long timestamp) {
    return row(index) == row && Change.timestamp(data, starts[index]) > timestamp;
  }

  /**
   * The greatest commit number among the changes, or 0. Other threads than the appending one get at
   * least the greatest that was published.
   */
  public long lastCommit() {
    return lastCommit;
  }

  /**
   * An index before which no change came after a commit. From it on they all did, unless the list
   * was put together out of commit order since. For the appending thread.
   */
  public int firstAfter(long commit) {
    if (commit < orderedAfter) {
      return 0;
    }
    int first = count;
    while (first > 0 && Change.commit(data, starts[first - 1]) > commit) {
      first--;
    }
    return first;
  }

  /** Voids the changes of the last commit, which must not have been published. */
  public void abort(long commit) {
    for (int index = firstAfter(commit - 1); index < count; index++) {
      Change.makeVoid(data, starts[index]);
    }
  }

  /** Exact for the appending thread. Others see a list that has published changes as not empty. */
  public int count() {
    return count;
  }

  public int dataBytes() {
    return size;
  }

  public int largestChange() {
    return largestChange;
  }

  public byte[] data() {
    return data;
  }

  /** Where a change starts in {@link #data}. */
  public int start(int index) {
    return starts[index];
  }

  public int row(int index) {
    return Bytes.getInt(data, starts[index] - Integer.BYTES);
  }

  /** One bit for each of the 64 rows from {@code 64 * word} on, set if the row has a change. */
  long changedRows(int word) {
    return word < changedRows.length ? changedRows[word] : 0;
  }

  public boolean touches(int row) {
    return (changedRows(row / Long.SIZE) & (1L << row)) != 0;
  }

  /** The index of the change that was last added for the row, or {@link #NONE}. */
  public int last(int row) {
    return touches(row) ? follow(heads.getAcquire(row & (heads.length() - 1)), row) : NONE;
  }

  /** The index of the change to the same row that was added before this one, or {@link #NONE}. */
  public int previous(int index) {
    return follow(links[index], row(index));
  }

  private int follow(int link, int row) {
    int index = link - 1;
    while (index != NONE && row(index) != row) {
      index = links[index] - 1;
    }
    return index;
  }

  @Override
  public long byteSize() {
    return 128L + data.length + 8L * starts.length + 4L * heads.length() + 8L * changedRows.length;
  }
}
