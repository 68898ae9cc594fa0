package io.bennu.engine.block;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Column buffers that one thread appends new rows to: first the keys of some rows, then their
 * values, which also publishes them to readers. The buffers are packed each time that they hold a
 * {@link Chunk}.
 */
public final class NewRowsBuilder {
  private static final int INITIAL_ROWS = 4;
  private static final int MAX_FIRST_BYTES = 256 << 10;

  /** For a row's key offset, stamps and slot in the index, with the room that they grow by. */
  private static final long BYTES_PER_ROW = 64;

  final BytesVectorBuilder keys = new BytesVectorBuilder(INITIAL_ROWS);
  KeyIndex index = new KeyIndex(INITIAL_ROWS);
  long[] timestamps = new long[INITIAL_ROWS];
  long[] commits = new long[INITIAL_ROWS];
  int[] @Nullable [] columnSets = new int[INITIAL_ROWS][];
  long minTimestamp = Long.MAX_VALUE;
  long maxTimestamp;
  long maxCommit;
  boolean allLive = true;
  List<Column> columns = List.of();
  Chunk[] packed = {};
  int packedCount;
  private long packedBytes;
  private @Nullable VectorBuilder[] buildersById = new VectorBuilder[0];
  private long largestBuffer;

  /** The last row's set of columns as it was given, and the equal array that rows share. */
  private int @Nullable [] lastGivenSet;

  private int @Nullable [] lastSet;
  private volatile NewRows published;

  public NewRowsBuilder() {
    published = new NewRows(this, 0, new Chunk(new Vector[0], 0), 0);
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
    // A view of the keys is made only for a key that is likely to be there.
    return index.mayHave(hash) ? index.find(keys.vector(), key, from, to, hash) : -1;
  }

  /** See {@link KeyIndex#fetch}. */
  public void fetch(long[] hashes) {
    index.fetch(hashes);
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
    if (columnsSet != lastGivenSet) {
      lastGivenSet = columnsSet;
      lastSet = Arrays.equals(columnsSet, lastSet) ? lastSet : columnsSet;
    }
    columnSets[row] = lastSet;
    index.add(hash, row);
    minTimestamp = Math.min(minTimestamp, timestamp);
    maxTimestamp = Math.max(maxTimestamp, timestamp);
    maxCommit = Math.max(maxCommit, commit);
    allLive &= columnsSet != null;
    return row;
  }

  /**
   * Gives the last {@code count} rows their values from these ascending positions, and other
   * columns defaults.
   */
  public void addValues(
      List<Column> given, IntFunction<Vector> vectors, int[] positions, int count) {
    for (int done = 0; done < count; ) {
      if (openRows() == Chunk.ROWS) {
        packOpenChunk();
      }
      int before = openRows();
      int step = Math.min(count - done, Chunk.ROWS - before);
      boolean adjacent = positions[done + step - 1] - positions[done] == step - 1;
      int[] some =
          done == 0 || adjacent ? positions : Arrays.copyOfRange(positions, done, done + step);
      for (int i = 0; i < given.size(); i++) {
        VectorBuilder values = fillWithDefaults(given.get(i), before);
        if (adjacent) {
          values.appendRange(vectors.apply(i), positions[done], step);
        } else {
          values.append(vectors.apply(i), some, step);
        }
      }
      for (Column column : columns) {
        fillWithDefaults(column, before + step);
      }
      publish(published.rowCount() + step);
      done += step;
    }
  }

  private int openRows() {
    return published.rowCount() - packedCount * Chunk.ROWS;
  }

  /** Readers still use the old buffers, so the next chunk gets its own. */
  private void packOpenChunk() {
    Chunk chunk = published.open().packed();
    @Nullable VectorBuilder[] next = new VectorBuilder[buildersById.length];
    for (Column column : columns) {
      next[column.id()] = buildersById[column.id()] instanceof BytesVectorBuilder full
          ? new BytesVectorBuilder(
              Chunk.ROWS, Math.min(MAX_FIRST_BYTES, full.nextValue().size() / 8 * 9))
          : VectorBuilder.of(column.type(), Chunk.ROWS);
    }
    if (packedCount == packed.length) {
      packed = Arrays.copyOf(packed, 2 * packedCount + 4);
    }
    packed[packedCount++] = chunk;
    packedBytes += chunk.byteSize();
    buildersById = next;
  }

  private void publish(int rowCount) {
    @Nullable Vector[] views = new Vector[buildersById.length];
    long openBytes = 0;
    largestBuffer = 0;
    for (Column column : columns) {
      VectorBuilder builder = requireNonNull(buildersById[column.id()]);
      views[column.id()] = builder.vector();
      openBytes += builder.byteSize();
      largestBuffer = Math.max(largestBuffer, builder.byteSize());
    }
    // By what is used and not by what is allocated, so that it grows without leaps.
    long keyBytes = 2L * keys.nextValue().size() + BYTES_PER_ROW * rowCount;
    published = new NewRows(
        this, rowCount, new Chunk(views, openBytes), keyBytes + packedBytes + openBytes);
  }

  /** The size of the buffer of values that would take the most memory to grow. */
  public long largestBuffer() {
    return largestBuffer;
  }

  /**
   * Drops the rows that have no values yet, and leaves place holders of the others of this commit.
   */
  public void abort(long commit) {
    int rowCount = published.rowCount();
    keys.truncate(rowCount);
    columns = published.columns();
    for (int id = 0; id < buildersById.length; id++) {
      VectorBuilder builder = buildersById[id];
      if (builder != null && published.stores(id)) {
        builder.truncate(openRows());
      } else {
        buildersById[id] = null;
      }
    }
    for (int row = rowCount - 1; row >= 0 && commits[row] == commit; row--) {
      columnSets[row] = null;
      allLive = false;
    }
    publish(rowCount);
  }

  /** Adds up to a chunk of other new rows. */
  public void copy(NewRows source, int[] numbers, int count) {
    BytesVector from = source.keys();
    long[] hashes = new long[count];
    Arrays.setAll(hashes, i -> KeySearch.hash(from, numbers[i]));
    fetch(hashes);
    for (int i = 0; i < count; i++) {
      int row = numbers[i];
      addKey(
          from.data(),
          from.start(row),
          from.end(row),
          hashes[i],
          source.timestamp(row),
          source.commit(row),
          source.columnsSet(row));
    }
    Rows rows = new Rows(source, ChangeList.EMPTY, numbers, 0, count);
    ColumnBuffer buffer = new ColumnBuffer();
    int[] positions = new int[count];
    Arrays.setAll(positions, position -> position);
    addValues(
        source.columns(),
        i -> source.read(source.columns().get(i), rows, buffer),
        positions,
        count);
  }

  private VectorBuilder fillWithDefaults(Column column, int rowCount) {
    if (column.id() >= buildersById.length) {
      buildersById = Arrays.copyOf(buildersById, column.id() + 1);
    }
    VectorBuilder builder = buildersById[column.id()];
    if (builder == null) {
      builder = VectorBuilder.of(column.type(), Math.min(keys.size(), Chunk.ROWS));
      columns = Stream.concat(columns.stream(), Stream.of(column)).toList();
      buildersById[column.id()] = builder;
    }
    while (builder.size() < rowCount) {
      builder.appendValue(column.type(), column.defaultValue());
    }
    return builder;
  }
}
