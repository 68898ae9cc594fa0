package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.stripe.ColumnSizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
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
  private final List<Column> columns;
  private final Chunk[] packed;
  private final int packedCount;
  private final Chunk open;
  private final long[] timestamps;
  private final long[] commits;
  private final int[] @Nullable [] columnSets;
  private final long minTimestamp;
  private final long maxTimestamp;
  private final long maxCommit;
  private final boolean allLive;
  private final long byteSize;
  private final @Nullable SortedValues sorted;

  NewRows(NewRowsBuilder source, int rowCount, Chunk open, long byteSize) {
    BytesVector added = source.keys.vector();
    this.keys = new BytesVector(added.data(), added.offsets(), rowCount, null, null);
    this.index = source.index;
    this.columns = source.columns;
    this.packed = source.packed;
    this.packedCount = source.packedCount;
    this.open = open;
    this.timestamps = source.timestamps;
    this.commits = source.commits;
    this.columnSets = source.columnSets;
    this.minTimestamp = source.minTimestamp;
    this.maxTimestamp = source.maxTimestamp;
    this.maxCommit = source.maxCommit;
    this.allLive = source.allLive;
    this.byteSize = byteSize;
    this.sorted = null;
  }

  private NewRows(NewRows same, SortedValues sorted) {
    this.keys = same.keys;
    this.index = same.index;
    this.columns = same.columns;
    this.packed = same.packed;
    this.packedCount = same.packedCount;
    this.open = same.open;
    this.timestamps = same.timestamps;
    this.commits = same.commits;
    this.columnSets = same.columnSets;
    this.minTimestamp = same.minTimestamp;
    this.maxTimestamp = same.maxTimestamp;
    this.maxCommit = same.maxCommit;
    this.allLive = same.allLive;
    this.byteSize = same.byteSize;
    this.sorted = sorted;
  }

  /**
   * All rows in an order, for one thread to read from first to last. That takes up to half of their
   * memory again.
   */
  public Rows forOnePass(int[] order, ChangeList changes) {
    NewRows view = new NewRows(this, new SortedValues(this, order));
    return new Rows(view, changes, order, 0, order.length);
  }

  /**
   * The same rows in the order of their arrival, in sets that each lie in one chunk and so are read
   * as a group is.
   */
  public static List<Rows> byChunk(Rows rows) {
    BitSet wanted = new BitSet();
    if (rows.numbers() == null) {
      wanted.set(rows.from(), rows.from() + rows.count());
    }
    for (int i = 0; rows.numbers() != null && i < rows.count(); i++) {
      wanted.set(rows.row(i));
    }
    List<Rows> sets = new ArrayList<>();
    for (int first = wanted.nextSetBit(0), end; first >= 0; first = wanted.nextSetBit(end)) {
      end = first - first % Chunk.ROWS + Chunk.ROWS;
      BitSet some = wanted.get(first, end);
      int count = some.cardinality();
      int start = first;
      sets.add(
          count == some.length()
              ? new Rows(rows.block(), rows.changes(), null, first, count)
              : rows.with(some.stream().map(offset -> start + offset).toArray(), count));
    }
    return sets;
  }

  /** Bounds on what a read sees of these columns, in one of the sets {@link #byChunk}. */
  public BlockFilter.Statistics statistics(Rows some, List<Column> wanted, Visibility read) {
    return new ChunkBounds(some, chunk(some.row(0) / Chunk.ROWS), wanted, read);
  }

  /** The row with this key, or -1. */
  public int find(byte[] key, int from, int to, long hash) {
    return index.find(keys, key, from, to, hash);
  }

  public long byteSize() {
    return byteSize;
  }

  /** Tells about what the values of each column take. */
  public void forEachColumnSize(ColumnSizes sizes) {
    for (Column column : columns) {
      for (int first = 0; first < rowCount(); first += Chunk.ROWS) {
        int rows = Math.min(Chunk.ROWS, rowCount() - first);
        sizes.add(column.id(), chunk(first / Chunk.ROWS).byteSize(column.id(), rows));
      }
    }
  }

  /** Those that some row has set. */
  List<Column> columns() {
    return columns;
  }

  boolean stores(int columnId) {
    for (Column column : columns) {
      if (column.id() == columnId) {
        return true;
      }
    }
    return false;
  }

  /** The values of the last rows. */
  Chunk open() {
    return open;
  }

  private Chunk chunk(int number) {
    return number < packedCount ? packed[number] : open;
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
    Rows local = withinOneChunk(rows);
    if (local != null) {
      return chunk(rows.row(0) / Chunk.ROWS).read(column, local, buffer);
    } else if (sorted != null && sorted.serves(rows) && stores(column.id())) {
      return sorted.read(column, rows, buffer);
    }
    VectorBuilder values = buffer.emptyGathered(column.type(), rows.count());
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.row(i);
      chunk(row / Chunk.ROWS).appendTo(column, row % Chunk.ROWS, values);
    }
    return values.vector();
  }

  /** The rows as their chunk numbers them, or null unless they all lie in one. */
  private static @Nullable Rows withinOneChunk(Rows rows) {
    int count = rows.count();
    if (count == 0) {
      return null;
    }
    int first = rows.row(0);
    int start = first - first % Chunk.ROWS;
    int differing = first ^ rows.row(count - 1);
    boolean consecutive = true;
    for (int i = 1; rows.numbers() != null && i < count && differing < Chunk.ROWS; i++) {
      differing |= first ^ rows.row(i);
      consecutive &= rows.row(i) == first + i;
    }
    if (differing >= Chunk.ROWS) {
      return null;
    } else if (consecutive) {
      return new Rows(rows.block(), rows.changes(), null, first - start, count);
    }
    int[] numbers = new int[count];
    Arrays.setAll(numbers, i -> rows.row(i) - start);
    return rows.with(numbers, count);
  }

  /** Rows arrive in commit order, so a commit in flight hides only the last ones. */
  @Override
  public boolean isVisible(Rows some, Visibility visibility) {
    if (maxTimestamp > visibility.upTo() || maxCommit <= visibility.commit()) {
      return isVisible(visibility);
    }
    for (int i = some.count() - 1; i >= 0; i--) {
      long commit = commits[some.row(i)];
      if (commit > visibility.commit()) {
        return false;
      } else if (commit != NO_COMMIT && some.numbers() == null) {
        break;
      }
    }
    return true;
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
    return columns.stream().mapToInt(Column::id).allMatch(columnId);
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
