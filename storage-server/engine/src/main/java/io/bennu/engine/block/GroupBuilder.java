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
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects rows in key order and writes them as a {@link Group}, again and again. Add each row,
 * with its history if it is not simple, and then the values of the rows added.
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
  private ChangeList history = ChangeList.EMPTY;
  private Map<Integer, List<Archive>> archives = new TreeMap<>();
  private int @Nullable [] lastSet;
  private int lastSetNumber;
  private boolean expiring;

  public GroupBuilder(List<Column> columns) {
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

  public int historyBytes() {
    return history.dataBytes();
  }

  /** Adds a version, later than any added before, to the history of the next row. */
  public void addHistory(byte[] data, int change) {
    history = history.append(rowCount(), data, change);
  }

  /** See {@link Group.Summary#expiring}. */
  public void markExpiring() {
    expiring = true;
  }

  /** Gives the next row an archive. */
  public void addArchive(Archive archive) {
    archives.computeIfAbsent(rowCount(), row -> new ArrayList<>()).add(archive);
  }

  /** The arguments are what {@link Block} and {@link Block.Versions} will tell of the row. */
  public void addRow(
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
  public Group build(BlobStore blobs) {
    int rowCount = rowCount();
    List<byte[]> parts = new ArrayList<>(List.of(keysPart(), versionsPart(), history.toBytes()));
    List<PageDirectory.Entry> directory = new ArrayList<>();
    Batch batch = values.batch();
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
    Group.Summary summary = new Group.Summary(
        rowCount,
        KeySearch.keyAt(keys.vector(), 0),
        KeySearch.keyAt(keys.vector(), rowCount - 1),
        Arrays.stream(timestamps, 0, rowCount).max().orElseThrow(),
        Arrays.stream(commits, 0, rowCount).max().orElseThrow(),
        deleted,
        parts.stream().mapToInt(part -> part.length).sum()
            - historyBytes()
            + keys.nextValue().size(),
        historyBytes(),
        expiring,
        archives);
    clear();
    return new Group(blob, summary, new PageDirectory(directory), 0, null);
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
    expiring = false;
    deleted = new BitSet();
    history = ChangeList.EMPTY;
    archives = new TreeMap<>();
  }
}
