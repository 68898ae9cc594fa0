package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.commit.CommitClock;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One version of a row: a view of a {@link Change}. */
@SuppressWarnings("ArrayRecordComponent") // A view, never compared.
public record Version(byte[] data, int start) {
  /** The id of a cell that compaction adds, last, to hold {@link #aliveSince}. */
  public static final int ALIVE_SINCE = Integer.MAX_VALUE;

  /** An upsert of the marker alone. */
  static Version marker(Stamp stamp) {
    ByteWriter out = new ByteWriter(32);
    Change.begin(out, stamp, false, 0);
    return new Version(out.array(), 0);
  }

  public long timestamp() {
    return Change.timestamp(data, start);
  }

  public long commit() {
    return Change.commit(data, start);
  }

  /** When it was committed, by the clock. */
  public long time() {
    return CommitClock.millisOf(commit());
  }

  public boolean isDelete() {
    return Change.isDelete(data, start);
  }

  /** See {@link Change#makeErase}. */
  public boolean isErase() {
    return Change.isErase(data, start);
  }

  public int byteSize() {
    return Change.end(data, start) - start;
  }

  /** Whether it has a cell of the column, NULL or not. Every upsert sets the marker. */
  public boolean sets(int columnId) {
    return columnId == VersionFinder.MARKER
        ? !isDelete()
        : Change.findCell(data, start, columnId) >= 0;
  }

  /** Whether its cell of a column that it {@link #sets} is NULL. */
  public boolean isNull(int columnId) {
    return Change.isNull(data, start, Change.findCell(data, start, columnId));
  }

  /** Its cell of a column that is stored as a long, and that it sets to a value. */
  public long longValue(int columnId) {
    int cell = Change.findCell(data, start, columnId);
    return Bytes.getLong(data, Change.valueStart(data, start, cell));
  }

  /** Appends its cell of a column outside the key, or the default if it has none. */
  public void appendValue(Column column, VectorBuilder out) {
    int cell = Change.findCell(data, start, column.id());
    if (cell < 0) {
      out.appendValue(column.type(), column.defaultValue());
    } else {
      appendCell(cell, out);
    }
  }

  void appendCell(int cell, VectorBuilder out) {
    if (Change.isNull(data, start, cell)) {
      out.appendNull();
    } else if (out instanceof BytesVectorBuilder bytes) {
      bytes.append(data, Change.valueStart(data, start, cell), Change.valueEnd(data, start, cell));
    } else {
      ((LongVectorBuilder) out).append(Bytes.getLong(data, Change.valueStart(data, start, cell)));
    }
  }

  /** Whether one of its cells is the same as a cell of another version. */
  boolean hasValue(int cell, Version other, int otherCell) {
    return Change.isNull(data, start, cell) == Change.isNull(other.data, other.start, otherCell)
        && Arrays.equals(
            data,
            Change.valueStart(data, start, cell),
            Change.valueEnd(data, start, cell),
            other.data,
            Change.valueStart(other.data, other.start, otherCell),
            Change.valueEnd(other.data, other.start, otherCell));
  }

  /** How many columns it sets. */
  public int cellCount() {
    int count = Change.cellCount(data, start);
    return count > 0 && columnId(count - 1) == ALIVE_SINCE ? count - 1 : count;
  }

  /** The ids ascend. */
  public int columnId(int cell) {
    return Change.columnId(data, start, cell);
  }

  public int[] columnIds() {
    int[] ids = new int[cellCount()];
    Arrays.setAll(ids, this::columnId);
    return ids;
  }

  /**
   * A timestamp from which the row is known not to have lapsed up to this version, though the
   * versions that kept it alive may be gone. Its own, if nothing more is known.
   */
  long aliveSince() {
    int cell = cellCount();
    return cell == Change.cellCount(data, start)
        ? timestamp()
        : Bytes.getLong(data, Change.valueStart(data, start, cell));
  }

  /** Whether it has a cell for {@link #aliveSince}. */
  public boolean hasNote() {
    return cellCount() < Change.cellCount(data, start);
  }

  /** Writes what it says, which is the same wherever and however it is stored. */
  public void writeContent(ByteWriter out) {
    out.putLong(timestamp());
    out.putLong(commit());
    out.putBoolean(isDelete());
    for (int cell = 0, count = cellCount(); cell < count; cell++) {
      int from = Change.valueStart(data, start, cell);
      int to = Change.valueEnd(data, start, cell);
      out.putCount(columnId(cell));
      out.putCount(Change.isNull(data, start, cell) ? 0 : 1 + to - from);
      out.put(data, from, to);
    }
  }

  /** The same upsert with only the first {@code count} of these cells. */
  public Version withCells(int[] cells, int count) {
    return copy(cells, count, aliveSince());
  }

  Version withAliveSince(long since) {
    return since == aliveSince()
        ? this
        : copy(IntStream.range(0, cellCount()).toArray(), cellCount(), since);
  }

  private Version copy(int[] cells, int count, long since) {
    boolean noted = since < timestamp();
    ByteWriter out = new ByteWriter(64);
    Change.begin(out, new Stamp(timestamp(), commit(), false), false, count + (noted ? 1 : 0));
    for (int cell = 0; cell < count; cell++) {
      Change.copyCell(out, cell, data, start, cells[cell]);
    }
    if (noted) {
      Change.putCell(out, count, ALIVE_SINCE, new LongVector(new long[] {since}, null), 0);
    }
    return new Version(out.array(), 0);
  }
}
