package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.stripe.GroupEncoder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects rows in key order and writes them as a {@link Group}, again and again. Add rows, and
 * then their values.
 */
public final class GroupBuilder {
  private final List<Column> columns;
  private final BatchBuilder values;
  private final BytesVectorBuilder keys = new BytesVectorBuilder(16);
  private final long[] timestamps = new long[Batch.MAX_ROWS];
  private final long[] commits = new long[Batch.MAX_ROWS];
  private final long[] setNumbers = new long[Batch.MAX_ROWS];
  private final Map<List<Integer>, Integer> sets = new LinkedHashMap<>();
  private BitSet deleted = new BitSet();
  private final GroupEncoder encoder;
  private final History.Builder history;
  private final LayersBuilder layers;
  private final Shedding.Builder shedding;

  private final LostCells lost = new LostCells();

  private long minTimestamp = Long.MAX_VALUE;
  private int @Nullable [] lastSet;
  private int lastSetNumber;

  /** {@code partBytes} is about the size of a blob of history. */
  public GroupBuilder(
      List<Column> columns, int partBytes, Shedding.Builder shedding, BlobStore blobs) {
    this.encoder = new GroupEncoder(blobs);
    this.history = new History.Builder(blobs, partBytes);
    this.layers = new LayersBuilder(columns, partBytes, new PageWriter(), blobs);
    this.shedding = shedding;
    this.columns = columns;
    this.values = new BatchBuilder(columns.stream().map(Column::type).toList(), 16);
  }

  public int rowCount() {
    return keys.size();
  }

  /** To be told what the rows that are being added will shed. */
  public Shedding.Builder shedding() {
    return shedding;
  }

  /** Adds a row that is one upsert, of these columns. */
  public void addRow(BytesVector key, int position, long timestamp, long commit, int[] columnsSet) {
    minTimestamp = Math.min(minTimestamp, timestamp);
    layers.addSimple(timestamp);
    addState(key, position, timestamp, commit, columnsSet, true);
  }

  /**
   * Adds a row that has at least one version.
   *
   * @param lostColumns the ids of those that have their default, whatever value is given later
   * @param hasLapsed whether it expired between two of the versions
   */
  public void addRow(
      BytesVector key,
      int position,
      List<Version> oldestFirst,
      List<Archive> archives,
      BitSet lostColumns,
      boolean hasLapsed) {
    lost.add(rowCount(), lostColumns);
    Version newest = oldestFirst.get(oldestFirst.size() - 1);
    long commit = newest.commit();
    if (oldestFirst.size() == 1 && !newest.isDelete() && archives.isEmpty()) {
      addRow(key, position, newest.timestamp(), commit, newest.columnIds());
      return;
    }
    for (Version version : oldestFirst) {
      minTimestamp = Math.min(minTimestamp, version.timestamp());
      commit = Math.max(commit, version.commit());
    }
    for (Archive archive : archives) {
      minTimestamp = Math.min(minTimestamp, archive.minTimestamp());
      commit = Math.max(commit, archive.replacedBy());
    }
    history.add(rowCount(), oldestFirst, archives);
    layers.add(rowCount(), oldestFirst, archives.isEmpty() && lostColumns.isEmpty() && !hasLapsed);
    addState(key, position, newest.timestamp(), commit, null, !newest.isDelete());
  }

  private void addState(
      BytesVector key,
      int position,
      long timestamp,
      long commit,
      int @Nullable [] columnsSet,
      boolean live) {
    int row = rowCount();
    keys.append(key, position);
    timestamps[row] = timestamp;
    commits[row] = commit;
    setNumbers[row] = columnsSet == null ? 0 : setNumber(columnsSet);
    if (!live) {
      deleted.set(row);
    }
  }

  private int setNumber(int[] set) {
    if (!Arrays.equals(set, lastSet)) {
      lastSet = set;
      lastSetNumber =
          sets.computeIfAbsent(Arrays.stream(set).boxed().toList(), unused -> sets.size() + 1);
    }
    return lastSetNumber;
  }

  public void addValues(Batch rows) {
    values.append(rows);
  }

  /** Writes the rows so far, caches them if there is ample room, and starts anew. */
  public Group build() {
    int rowCount = rowCount();
    GroupEncoder.Encoded encoded = encoder.write(
        keys.vector(),
        new GroupEncoder.Writes(timestamps, commits, setNumbers, sets.keySet()),
        columns,
        lost.withDefaults(values.batch(), columns, deleted));
    int dataBytes = encoded.memoryBytes();
    Group.Summary summary = new Group.Summary(
        rowCount,
        KeySearch.keyAt(keys.vector(), 0),
        KeySearch.keyAt(keys.vector(), rowCount - 1),
        minTimestamp,
        Arrays.stream(timestamps, 0, rowCount).max().orElseThrow(),
        Arrays.stream(commits, 0, rowCount).max().orElseThrow(),
        deleted,
        dataBytes,
        history.build(layers.build()),
        shedding.build(dataBytes / rowCount));
    clear();
    Group group = new Group(
        encoded.blob(), summary, KeyColumnBounds.of(columns, encoded.directory()), Patch.NONE);
    group.warm();
    return group;
  }

  private void clear() {
    values.truncate(0);
    keys.truncate(0);
    sets.clear();
    lastSet = null;
    minTimestamp = Long.MAX_VALUE;
    lost.clear();
    deleted = new BitSet();
  }
}
