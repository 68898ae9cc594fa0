package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.PartCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects rows in key order and writes them as a {@link Group}, again and again. Add rows, and
 * then their values.
 */
public final class GroupBuilder {
  private final List<Column> columns;
  private final List<List<Integer>> columnsByPart = new ArrayList<>();
  private final BatchBuilder values;
  private final BytesVectorBuilder keys = new BytesVectorBuilder(16);
  private final long[] timestamps = new long[Batch.MAX_ROWS];
  private final long[] commits = new long[Batch.MAX_ROWS];
  private final long[] setNumbers = new long[Batch.MAX_ROWS];
  private final Map<List<Integer>, Integer> sets = new LinkedHashMap<>();
  private final PageWriter pages = new PageWriter();
  private final ByteWriter out = new ByteWriter(1024);
  private BitSet deleted = new BitSet();
  private final BlobStore blobs;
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
    this.blobs = blobs;
    this.history = new History.Builder(blobs, partBytes);
    this.layers = new LayersBuilder(columns, partBytes, pages, blobs);
    this.shedding = shedding;
    this.columns = columns;
    this.values = new BatchBuilder(columns.stream().map(Column::type).toList(), 16);
    Map<String, List<Integer>> families = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).isKey()) {
        columnsByPart.add(List.of(i));
      } else {
        families
            .computeIfAbsent(columns.get(i).family(), family -> new ArrayList<>())
            .add(i);
      }
    }
    columnsByPart.addAll(families.values());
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

  /**
   * Writes the rows so far, leaves the parts that reads of the present use cached, and starts anew.
   */
  public Group build() {
    int rowCount = rowCount();
    List<byte[]> parts = new ArrayList<>(List.of(keysPart(), versionsPart()));
    List<PageDirectory.Entry> directory = new ArrayList<>();
    Batch batch = lost.withDefaults(values.batch(), columns, deleted);
    for (List<Integer> indexes : columnsByPart) {
      parts.add(pagesPart(batch, indexes, parts.size(), directory));
    }
    Blob blob = blobs.create(parts);
    blob.cache(GroupParts.KEYS, new GroupParts.Keys(keys.vector()));
    for (int part = GroupParts.PAGES; part < parts.size(); part++) {
      if (parts.get(part).length < PartCache.HUGE_BYTES) {
        blob.cache(part, new GroupParts.Pages(parts.get(part)));
      }
    }
    int dataBytes =
        parts.stream().mapToInt(part -> part.length).sum() + keys.nextValue().size();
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
    return new Group(blob, summary, new PageDirectory(directory), Patch.NONE);
  }

  private void beginPart() {
    out.truncate(0);
    out.putCount(rowCount());
  }

  private byte[] keysPart() {
    beginPart();
    GroupParts.Keys.write(keys.vector(), out);
    return out.toArray();
  }

  private byte[] versionsPart() {
    beginPart();
    PackedLongs.write(timestamps, rowCount(), out);
    PackedLongs.write(commits, rowCount(), out);
    PackedLongs.write(setNumbers, rowCount(), out);
    out.putCount(sets.size());
    for (List<Integer> set : sets.keySet()) {
      out.putCount(set.size());
      set.forEach(out::putCount);
    }
    return out.toArray();
  }

  private byte[] pagesPart(
      Batch batch, List<Integer> indexes, int part, List<PageDirectory.Entry> directory) {
    List<Integer> stored =
        indexes.stream().filter(i -> needsPage(columns.get(i), batch.column(i))).toList();
    beginPart();
    out.putCount(stored.size());
    for (int page = 0; page < stored.size(); page++) {
      int index = stored.get(page);
      pages.write(batch.column(index), rowCount(), out);
      directory.add(new PageDirectory.Entry(
          columns.get(index).id(),
          part,
          page,
          pages.min(),
          pages.max(),
          batch.column(index).nulls() != null));
    }
    return out.toArray();
  }

  private boolean needsPage(Column column, Vector vector) {
    return column.defaultValue() != null
        || !IntStream.range(0, rowCount()).allMatch(vector::isNull);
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
