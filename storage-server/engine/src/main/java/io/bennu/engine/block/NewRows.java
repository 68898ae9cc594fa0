package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A block in memory: rows whose keys a tablet had not seen, in order of arrival. It is what a
 * {@link NewRowsBuilder} held at one moment. A row that is not simple is a place holder: it has no
 * version and does not exist, but has a number that changes can name.
 */
public final class NewRows implements Block, Block.Versions {
  /** The commit number of a place holder that compaction left. */
  public static final long NO_COMMIT = 0;

  private final BytesVector keys;
  private final KeyIndex index;
  private final @Nullable Vector[] vectorsById;
  private final long[] timestamps;
  private final long[] commits;
  private final int[] @Nullable [] columnSets;
  private final long minTimestamp;
  private final long maxTimestamp;
  private final long maxCommit;
  private final boolean allLive;
  private final long byteSize;

  NewRows(NewRowsBuilder source, @Nullable Vector[] vectorsById, long byteSize) {
    this.keys = source.keys.vector();
    this.index = source.index;
    this.vectorsById = vectorsById;
    this.timestamps = source.timestamps;
    this.commits = source.commits;
    this.columnSets = source.columnSets;
    this.minTimestamp = source.minTimestamp;
    this.maxTimestamp = source.maxTimestamp;
    this.maxCommit = source.maxCommit;
    this.allLive = source.allLive;
    this.byteSize = byteSize;
  }

  /** The row with this key, or -1. */
  public int find(byte[] key, int from, int to, long hash) {
    return index.find(keys, key, from, to, hash);
  }

  public long byteSize() {
    return byteSize;
  }

  /** Every row's value, or null if no row has set the column. */
  @Nullable
  Vector vector(int columnId) {
    return columnId < vectorsById.length ? vectorsById[columnId] : null;
  }

  @Override
  public int rowCount() {
    return keys.entryCount();
  }

  @Override
  public BytesVector keys() {
    return keys;
  }

  @Override
  public Vector read(Column column, Rows rows, ColumnBuffer buffer) {
    Vector all = vector(column.id());
    int count = rows.count();
    if (all == null) {
      return buffer.defaults(column, count);
    }
    boolean[] nulls = all.nulls() == null ? null : buffer.nulls(count);
    for (int i = 0; nulls != null && i < count; i++) {
      nulls[i] = all.isNull(rows.row(i));
    }
    if (all instanceof BytesVector bytes) {
      if (rows.numbers() != null) {
        return new BytesVector(
            bytes.data(), bytes.offsets(), bytes.entryCount(), buffer.rowNumbers(rows), nulls);
      }
      int[] offsets = buffer.ints(count + 1);
      System.arraycopy(bytes.offsets(), rows.from(), offsets, 0, count + 1);
      return new BytesVector(bytes.data(), offsets, count, null, nulls);
    }
    long[] source = ((LongVector) all).values();
    long[] values = buffer.longs(count);
    if (rows.numbers() == null) {
      System.arraycopy(source, rows.from(), values, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        values[i] = source[rows.row(i)];
      }
    }
    return new LongVector(values, nulls);
  }

  @Override
  public boolean isLive(int row) {
    return columnSets[row] != null;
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
  public boolean storesOnly(IntPredicate columnId) {
    return IntStream.range(0, vectorsById.length)
        .filter(id -> vectorsById[id] != null)
        .allMatch(columnId);
  }

  @Override
  public boolean hasPatch() {
    return false;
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
  public ChangeList patch() {
    return ChangeList.EMPTY;
  }

  @Override
  public int bytesPerRow() {
    return (int) (byteSize / Math.max(1, rowCount()));
  }

  @Override
  public long timestamp(int row) {
    return timestamps[row];
  }

  @Override
  public long commit(int row) {
    return commits[row];
  }

  @Override
  public int @Nullable [] columnsSet(int row) {
    return columnSets[row];
  }
}
