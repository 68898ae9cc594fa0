package io.bennu.engine.block;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.io.Damage;
import io.bennu.api.vector.Batch;
import io.bennu.engine.blob.Part;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * {@link Change}s to the rows of one block, in the order that they were added, and indexed by row.
 * One thread appends while others read; a reader finds at least the changes that were published
 * before it fetched the list. As bytes, each change follows its row number (4).
 */
public final class ChangeList implements Part {
  public static final ChangeList EMPTY = fromBytes(new byte[0]);

  /** Ends a walk over a row's changes. */
  public static final int NONE = -1;

  /** For {@link #deciding}: a column that no change sets. */
  static final int NO_COLUMN = Integer.MAX_VALUE - 1;

  private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

  private final byte[] data;
  private final int[] starts;

  private final RowChains chains;
  private final ChangeSummary summary;
  private final AtomicInteger count = new AtomicInteger();
  private Object origin = new Object();
  private int size;
  private int largestChange;
  private long lastCommit;
  private long lastTimestamp;
  private boolean hasErase;

  private boolean inDateOrder = true;

  /** The changes of all commits after this one lie at the end, in commit order. */
  private long orderedAfter;

  private ChangeList(byte[] data, int[] starts, RowChains chains, ChangeSummary summary) {
    this.data = data;
    this.starts = starts;
    this.chains = chains;
    this.summary = summary;
  }

  /** Takes over changes that were {@link #put} end to end. */
  public static ChangeList fromBytes(byte[] bytes) {
    try {
      return indexed(bytes);
    } catch (RuntimeException e) {
      throw Damage.in("A list of changes to rows", e);
    }
  }

  private static ChangeList indexed(byte[] bytes) {
    int count = 0;
    int rowLimit = 0;
    for (int at = 0; at < bytes.length; at = Change.end(bytes, at + Integer.BYTES)) {
      rowLimit =
          Math.max(rowLimit, Objects.checkIndex(Bytes.getInt(bytes, at), Batch.MAX_ROWS) + 1);
      count++;
    }
    ChangeList list =
        new ChangeList(bytes, new int[count], new RowChains(count, rowLimit), new ChangeSummary());
    for (int index = 0; index < count; index++) {
      list.index(
          index, Bytes.getInt(bytes, list.size), Change.end(bytes, list.size + Integer.BYTES));
    }
    return list;
  }

  /** Writes one change of what {@link #fromBytes} reads. */
  public static void put(int row, Version version, ByteWriter out) {
    out.reserve(Integer.BYTES);
    Bytes.setInt(out.array(), out.size() - Integer.BYTES, row);
    out.put(version.data(), version.start(), version.start() + version.byteSize());
  }

  /** Adds a copy of a change, and returns this list or the larger one that takes its place. */
  public ChangeList append(int row, byte[] source, int change) {
    int length = Change.end(source, change) - change;
    long needed = (long) size + Integer.BYTES + length;
    int index = count();
    boolean fits = needed <= data.length && index < starts.length && row < chains.rowLimit();
    ChangeList list = fits ? this : grown(needed, row);
    Bytes.setInt(list.data, size, row);
    System.arraycopy(source, change, list.data, size + Integer.BYTES, length);
    list.index(index, row, (int) needed);
    return list;
  }

  private ChangeList grown(long neededBytes, int row) {
    if (neededBytes > MAX_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with("The versions of one group of rows take more than 2 GB.");
    }
    int bytes = (int) Math.max(data.length, Math.min(MAX_BYTES, neededBytes + neededBytes / 2));
    int capacity = Math.max(starts.length, count() + count() / 2 + 2);
    int rowLimit = Math.max(chains.rowLimit(), row < Batch.MAX_ROWS ? Batch.MAX_ROWS : 2 * row);
    ChangeList list = new ChangeList(
        Arrays.copyOf(data, bytes),
        Arrays.copyOf(starts, capacity),
        chains.grown(capacity, rowLimit),
        summary.copy());
    list.count.setPlain(count());
    list.inDateOrder = inDateOrder;
    list.origin = count() == 0 ? list.origin : origin;
    list.size = size;
    list.largestChange = largestChange;
    list.lastCommit = lastCommit;
    list.lastTimestamp = lastTimestamp;
    list.hasErase = hasErase;
    list.orderedAfter = orderedAfter;
    return list;
  }

  /** Publishes the next change, whose bytes are in place up to {@code end}. */
  private void index(int index, int row, int end) {
    int start = size + Integer.BYTES;
    starts[index] = start;
    long commit = Change.commit(data, start);
    orderedAfter = commit < lastCommit ? lastCommit : orderedAfter;
    lastCommit = Math.max(lastCommit, commit);
    long timestamp = Change.timestamp(data, start);
    hasErase |= Change.isErase(data, start);
    size = end;
    largestChange = Math.max(largestChange, size - start);
    inDateOrder &= timestamp >= lastTimestamp && !hasErase;
    lastTimestamp = timestamp;
    chains.add(index, row, summary.add(data, start));
    count.setRelease(index + 1);
  }

  /** The same for this list and for the larger ones that take its place, unless it is empty. */
  Object origin() {
    return origin;
  }

  long commit(int index) {
    return Change.commit(data, starts[index]);
  }

  ChangeSummary summary() {
    return summary;
  }

  /** This list, or the empty one if all of its changes are too late for a read. */
  ChangeList seenBy(Visibility read) {
    return summary.minTimestamp() > read.upTo() && !hasErase ? EMPTY : this;
  }

  /** Whether none is dated before an earlier one, or is an erase. Ask after {@link #count}. */
  boolean isInDateOrder() {
    return inDateOrder;
  }

  long timestamp(int index) {
    return Change.timestamp(data, starts[index]);
  }

  boolean hasErase() {
    return hasErase;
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
   * was put together out of commit order since.
   */
  public int firstAfter(long commit) {
    if (commit < orderedAfter) {
      return 0;
    }
    int first = count();
    while (first > 0 && Change.commit(data, starts[first - 1]) > commit) {
      first--;
    }
    return first;
  }

  /** Voids the changes of the last commit, which must not have been published. */
  public void abort(long commit) {
    for (int index = firstAfter(commit - 1); index < count(); index++) {
      Change.makeVoid(data, starts[index]);
    }
  }

  /** Any thread may read the changes below it, though the last may yet be voided. */
  public int count() {
    return count.getAcquire();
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
    return chains.changedRows(word);
  }

  public boolean touches(int row) {
    return (changedRows(row / Long.SIZE) & (1L << row)) != 0;
  }

  /** Whether any change of the row is a delete, even one that is void or followed by an upsert. */
  boolean deletes(int row) {
    return (chains.deletedRows(row / Long.SIZE) & (1L << row)) != 0;
  }

  /** The index of the change that was last added for the row, or {@link #NONE}. */
  public int last(int row) {
    return touches(row) ? chains.last(row) : NONE;
  }

  /** The index of the change to the same row that was added before this one, or {@link #NONE}. */
  public int previous(int index) {
    return chains.previous(index);
  }

  /**
   * This change or an earlier one of its row, or {@link #NONE}. None of those that it passes sets
   * the column or deletes the row.
   */
  int skipToCell(int index, int columnId) {
    int effect = columnId == NO_COLUMN ? 0 : Change.effectOn(columnId);
    return chains.skipWithout(index, effect | Change.DELETES);
  }

  /**
   * From this change back, the first of its row that was committed by the commit, and sets the
   * column or deletes the row; or {@link #NONE}.
   */
  int deciding(int from, int columnId, long commit) {
    for (int index = from; index != NONE; index = skipToCell(previous(index), columnId)) {
      int start = starts[index];
      if ((Change.findCell(data, start, columnId) >= 0 || Change.isDelete(data, start))
          && Change.isCommittedBy(data, start, commit)) {
        return index;
      }
    }
    return NONE;
  }

  @Override
  public long byteSize() {
    return 192L + data.length + 4L * starts.length + chains.byteSize();
  }
}
