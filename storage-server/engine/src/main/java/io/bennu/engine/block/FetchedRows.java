package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.RowKeys;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A block of rows that a region of a cluster has read. As in a delta, a row's first version is its
 * stored state, and the others are changes.
 *
 * <pre>
 * row  its key, with a length; the number of versions; each as a {@link Change}, in commit order
 * </pre>
 */
public final class FetchedRows implements Block, Block.Versions {
  private final RowKeys rowKeys;
  private final byte[] data;
  private final BytesVector keys;

  /** Where each row's first version starts. */
  private final int[] starts;

  private final int bytesPerRow;
  private ChangeList changes = ChangeList.EMPTY;
  private long minTimestamp = Long.MAX_VALUE;
  private long maxTimestamp = Long.MIN_VALUE;
  private long maxCommit;
  private boolean allLive = true;

  private FetchedRows(
      RowKeys rowKeys, boolean byDate, ByteReader in, int count, boolean descending) {
    this.rowKeys = rowKeys;
    this.data = in.array();
    this.starts = new int[count];
    int first = in.position();
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) {
      rows[descending ? count - 1 - i : i] = in.position();
      in.skip(in.getCount());
      for (int left = in.getCount(); left > 0; left--) {
        in.skip(Change.end(data, in.position()) - in.position());
      }
    }
    this.bytesPerRow = (in.position() - first) / count;

    BytesVectorBuilder gathered = new BytesVectorBuilder(count);
    for (int row = 0; row < count; row++) {
      ByteReader one = new ByteReader(data, rows[row], data.length);
      gathered.append(data, one.skip(one.getCount()), one.position());
      addVersions(row, one.getCount(), one.position(), byDate);
    }
    this.keys = gathered.vector();
  }

  /**
   * Reads from one to {@link Batch#MAX_ROWS} rows, and takes the reader's array over.
   *
   * @param descending whether they come in descending order of their keys; the result ascends
   */
  public static Rows read(Table table, ByteReader in, int count, boolean descending) {
    return read(table.rowKeys(), ordersByDate(table), in, count, descending);
  }

  /** The same for a table with these keys, that {@link #ordersByDate} or not. */
  public static Rows read(
      RowKeys rowKeys, boolean byDate, ByteReader in, int count, boolean descending) {
    FetchedRows block = new FetchedRows(rowKeys, byDate, in, count, descending);
    return Rows.all(block, block.changes);
  }

  /** In an index, and where keys date rows, the later commit wins whatever the timestamps. */
  public static boolean ordersByDate(Table table) {
    return !table.definition().isStorage() && !table.isRowTimestamped();
  }

  /** Starts a row. Its versions, of which there must be one, are to follow. */
  public static void beginRow(byte[] key, int from, int to, int versionCount, ByteWriter out) {
    out.putCount(to - from);
    out.put(key, from, to);
    out.putCount(versionCount);
  }

  private void addVersions(int row, int count, int first, boolean byDate) {
    starts[row] = first;
    long latest = timestamp(row);
    minTimestamp = Math.min(minTimestamp, latest);
    maxTimestamp = Math.max(maxTimestamp, latest);
    maxCommit = Math.max(maxCommit, commit(row));
    if (!isLive(row)) {
      allLive = false;
      changes = changes.append(row, data, first);
    }
    for (int index = 1, change = first; index < count; index++) {
      change = Change.end(data, change);
      long timestamp = Change.timestamp(data, change);
      if (byDate && timestamp < latest) {
        Change.makeBackdated(data, change);
      }
      latest = Math.max(latest, timestamp);
      changes = changes.append(row, data, change);
    }
  }

  @Override
  public int rowCount() {
    return starts.length;
  }

  @Override
  public BytesVector keys() {
    return keys;
  }

  @Override
  public Vector read(Column column, Rows rows, ColumnBuffer buffer) {
    VectorBuilder values = buffer.emptyGathered(column.type(), rows.count());
    if (column.isKey()) {
      int part = rowKeys.codec().partOf(column);
      for (int i = 0; i < rows.count(); i++) {
        int start = keys.start(rows.row(i)) + rowKeys.saltBytes();
        rowKeys.codec().decode(part, keys.data(), start, values);
      }
    } else {
      // Most rows have the column in the same place.
      for (int i = 0, cell = 0; i < rows.count(); i++) {
        Version version = new Version(data, starts[rows.row(i)]);
        cell = Change.findCell(data, version.start(), column.id(), Math.max(0, cell));
        if (cell < 0) {
          version.appendValue(column, values);
        } else {
          version.appendCell(cell, values);
        }
      }
    }
    return values.vector();
  }

  /** A first version that a stored state cannot stand for is a change too. */
  @Override
  public boolean isLive(int row) {
    return !Change.isDelete(data, starts[row]) && !new Version(data, starts[row]).hasNote();
  }

  @Override
  public boolean allLive() {
    return allLive;
  }

  @Override
  public long minTimestamp() {
    return minTimestamp;
  }

  @Override
  public long maxTimestamp() {
    return maxTimestamp;
  }

  @Override
  public long maxCommit() {
    return maxCommit;
  }

  @Override
  public Versions versions() {
    return this;
  }

  @Override
  public ChangeList history(int row) {
    return ChangeList.EMPTY;
  }

  @Override
  public boolean storesOnly(IntPredicate columnId) {
    return Arrays.stream(starts)
        .flatMap(start -> Arrays.stream(new Version(data, start).columnIds()))
        .allMatch(columnId);
  }

  @Override
  public int bytesPerRow() {
    return bytesPerRow;
  }

  @Override
  public long timestamp(int row) {
    return Change.timestamp(data, starts[row]);
  }

  @Override
  public long commit(int row) {
    return Change.commit(data, starts[row]);
  }

  @Override
  public int @Nullable [] columnsSet(int row) {
    return isLive(row) ? new Version(data, starts[row]).columnIds() : null;
  }
}
