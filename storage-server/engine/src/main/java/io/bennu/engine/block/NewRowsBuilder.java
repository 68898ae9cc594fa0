package io.bennu.engine.block;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Column buffers that one thread appends new rows to: first the keys of some rows, then their
 * values, which also publishes them to readers.
 */
public final class NewRowsBuilder {
  private static final int INITIAL_ROWS = 4;

  final BytesVectorBuilder keys = new BytesVectorBuilder(INITIAL_ROWS);
  KeyIndex index = new KeyIndex(INITIAL_ROWS);
  long[] timestamps = new long[INITIAL_ROWS];
  long[] commits = new long[INITIAL_ROWS];
  int[] @Nullable [] columnSets = new int[INITIAL_ROWS][];
  long minTimestamp = Long.MAX_VALUE;
  long maxTimestamp;
  long maxCommit;
  boolean allLive = true;

  private final List<Column> columns = new ArrayList<>();
  private @Nullable VectorBuilder[] buildersById = new VectorBuilder[0];
  private long largestBuffer;
  private volatile NewRows published;

  public NewRowsBuilder() {
    published = new NewRows(this, new Vector[0], 0);
  }

  /** The rows whose values have been added. Any thread may call it. */
  public NewRows published() {
    return published;
  }

  /** How many columns have a buffer. */
  public int columnCount() {
    return columns.size();
  }

  /** The row with this key, published or not, or -1. */
  public int find(byte[] key, int from, int to, long hash) {
    return index.find(keys.vector(), key, from, to, hash);
  }

  /**
   * Adds a row and returns its number.
   *
   * @param columnsSet null for a place holder
   */
  public int addKey(
      byte[] key,
      int from,
      int to,
      long hash,
      long timestamp,
      long commit,
      int @Nullable [] columnsSet) {
    int row = keys.size();
    if (row == timestamps.length) {
      columnSets = Arrays.copyOf(columnSets, 2 * row);
      commits = Arrays.copyOf(commits, 2 * row);
      timestamps = Arrays.copyOf(timestamps, 2 * row);
    }
    if (!index.hasRoom()) {
      index = index.doubled();
    }
    keys.append(key, from, to);
    timestamps[row] = timestamp;
    commits[row] = commit;
    columnSets[row] = row > 0 && Arrays.equals(columnsSet, columnSets[row - 1])
        ? columnSets[row - 1]
        : columnsSet;
    index.add(hash, row);
    minTimestamp = Math.min(minTimestamp, timestamp);
    maxTimestamp = Math.max(maxTimestamp, timestamp);
    maxCommit = Math.max(maxCommit, commit);
    allLive &= columnsSet != null;
    return row;
  }

  /**
   * Gives the last {@code count} rows their values from these positions, and other columns
   * defaults.
   */
  public void addValues(
      List<Column> given, IntFunction<Vector> vectors, int[] positions, int count) {
    for (int i = 0; i < given.size(); i++) {
      Column column = given.get(i);
      fillWithDefaults(column, keys.size() - count).append(vectors.apply(i), positions, count);
    }
    for (Column column : columns) {
      fillWithDefaults(column, keys.size());
    }
    publish();
  }

  private void publish() {
    @Nullable Vector[] views = new Vector[buildersById.length];
    long bytes = keys.byteSize() + index.byteSize() + 20L * timestamps.length;
    largestBuffer = keys.byteSize();
    for (Column column : columns) {
      VectorBuilder builder = requireNonNull(buildersById[column.id()]);
      views[column.id()] = builder.vector();
      bytes += builder.byteSize();
      largestBuffer = Math.max(largestBuffer, builder.byteSize());
    }
    published = new NewRows(this, views, bytes);
  }

  /** The size of the buffer that would take the most memory to grow. */
  public long largestBuffer() {
    return largestBuffer;
  }

  /**
   * Drops the rows that have no values yet, and leaves place holders of the others of this commit.
   */
  public void abort(long commit) {
    int rowCount = published.rowCount();
    keys.truncate(rowCount);
    for (Column column : List.copyOf(columns)) {
      if (published.vector(column.id()) == null) {
        columns.remove(column);
        buildersById[column.id()] = null;
      } else {
        requireNonNull(buildersById[column.id()]).truncate(rowCount);
      }
    }
    for (int row = rowCount - 1; row >= 0 && commits[row] == commit; row--) {
      columnSets[row] = null;
      allLive = false;
    }
    publish();
  }

  /** Adds published rows of another builder, whose appending thread this one must be. */
  public void copy(NewRowsBuilder source, int[] rows, int count) {
    NewRows block = source.published;
    BytesVector from = block.keys();
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int start = from.start(row);
      int end = from.end(row);
      addKey(
          from.data(),
          start,
          end,
          KeySearch.hash(from, row),
          block.timestamp(row),
          block.commit(row),
          block.columnsSet(row));
    }
    addValues(
        source.columns, i -> requireNonNull(block.vector(source.columns.get(i).id())), rows, count);
  }

  private VectorBuilder fillWithDefaults(Column column, int rowCount) {
    if (column.id() >= buildersById.length) {
      buildersById = Arrays.copyOf(buildersById, column.id() + 1);
    }
    VectorBuilder builder = buildersById[column.id()];
    if (builder == null) {
      builder = VectorBuilder.of(column.type(), keys.size());
      buildersById[column.id()] = builder;
      columns.add(column);
    }
    while (builder.size() < rowCount) {
      builder.appendValue(column.type(), column.defaultValue());
    }
    return builder;
  }
}
