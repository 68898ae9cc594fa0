package io.bennu.jdbc.buffer;

import io.bennu.api.Snapshot;
import io.bennu.api.StreamedCommit;
import io.bennu.api.Write;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The uncommitted writes to one table, in order: the first perhaps on disk, the rest in memory. */
public final class TableWrites {
  /** Counted whether or not a read has built the index yet, as it does so all at once. */
  private static final int INDEX_BYTES_PER_ROW = 150;

  /** A buffer that doubled on would need more unbroken room than a half-empty heap may have. */
  private static final int FULL_SEGMENT_BYTES = 4 << 20;

  final boolean locks;
  private final List<Segment> segments = new ArrayList<>();
  private final NavigableMap<Key, RowWrite> index = new TreeMap<>();

  /** By the ids of the indexes that have been read over these writes. */
  private final Map<Long, OwnEntries> entries = new HashMap<>();

  private final KeyCodec codec;
  private final ByteWriter keyBytes = new ByteWriter(64);
  private final TableSchema table;
  private @Nullable SpilledWrites spilled;
  private @Nullable Segment last;
  private boolean onlyInserts = true;
  private long keptRows;
  private long indexedRows;

  TableWrites(TableSchema table, boolean locks) {
    this.locks = locks;
    this.table = table;
    this.codec = new KeyCodec(table);
  }

  public TableSchema table() {
    return table;
  }

  /** Where to append rows. It is valid until the next call, or until the statement ends. */
  public BatchBuilder rows(
      RowLayout layout, Write.Kind kind, @Nullable Snapshot readAt, int expectedRows) {
    if (last == null
        || last.kind != kind
        || last.readAt != readAt
        || !last.layout.writesLike(layout)
        || last.valueBytes() > FULL_SEGMENT_BYTES) {
      dropEmptySegment();
      last = last == null
          ? new Segment(layout, kind, readAt, expectedRows, spilledRows())
          : new Segment(layout, kind, readAt, expectedRows, last);
      segments.add(last);
      onlyInserts &= kind == Write.Kind.INSERT;
    }
    return last.rows();
  }

  public boolean onlyInserts() {
    return onlyInserts;
  }

  public boolean isEmpty() {
    return rowCount() == 0;
  }

  /** The key of a row whose first columns are the table's key. */
  public Key key(Batch rows, int position) {
    keyBytes.truncate(0);
    codec.encode(rows, position, keyBytes);
    return Key.wrap(keyBytes.toArray());
  }

  /** The kind of the last write to the row, with INSERT told as UPSERT; null if there is none. */
  public Write.@Nullable Kind lastWrite(Key key) {
    RowWrite write = find(key);
    return write == null ? null : write.isDelete() ? Write.Kind.DELETE : Write.Kind.UPSERT;
  }

  /**
   * What all the writes so far, which {@code rows} stands for, make of an index at a snapshot. Null
   * if it cannot hold them.
   */
  public OwnWrites.@Nullable Layer entries(
      OwnWrites.Layer rows, Snapshot snapshot, OwnEntries.Source source, RowReader reader) {
    if (spilled != null) {
      return null;
    }
    // It is out of the map while it changes, so that a failure drops it.
    OwnEntries own = entries.remove(source.index().id());
    if (own == null || !own.isOf(source.index())) {
      own = new OwnEntries(this, source.index());
    }
    OwnWrites.Layer layer = own.follow(rows, snapshot, source, reader);
    entries.put(source.index().id(), own);
    return layer;
  }

  /** The keys of the writes from this one on. */
  Set<Key> keysFrom(long firstRow) {
    Set<Key> keys = new HashSet<>();
    for (Segment segment : segmentsFrom(firstRow)) {
      int first = (int) Math.max(0, firstRow - segment.rowsBefore);
      for (int row = first; row < segment.rows().rowCount(); row++) {
        keys.add(key(segment.view(row), row));
      }
    }
    return keys;
  }

  /** The last write to a row; null if there is none. */
  @Nullable
  RowWrite find(Key key) {
    RowWrite write = index().get(key);
    return write != null ? write : findSpilled(key);
  }

  private @Nullable RowWrite findSpilled(Key key) {
    return spilled == null ? null : spilled.find(key);
  }

  /** The first written key that a walk from a given one meets; null if there is none. */
  @Nullable
  Key nearest(Key from, boolean reverse, boolean inclusive) {
    NavigableMap<Key, RowWrite> keys = reverse ? index().descendingMap() : index();
    Key inMemory = inclusive ? keys.ceilingKey(from) : keys.higherKey(from);
    return spilled == null
        ? inMemory
        : nearer(inMemory, spilled.nearest(from, reverse, inclusive), reverse);
  }

  static @Nullable Key nearer(@Nullable Key one, @Nullable Key other, boolean reverse) {
    return one == null || (other != null && (other.compareTo(one) > 0) == reverse) ? other : one;
  }

  private NavigableMap<Key, RowWrite> index() {
    if (indexedRows == rowCount()) {
      return index;
    }
    for (Segment segment : segmentsFrom(indexedRows)) {
      for (; indexedRows < segment.rowsThrough(); indexedRows++) {
        int row = (int) (indexedRows - segment.rowsBefore);
        Key key = key(segment.view(row), row);
        index.compute(
            key,
            (unused, previous) ->
                RowWrite.after(previous != null ? previous : findSpilled(key), segment, row));
      }
    }
    return index;
  }

  /** The segments that hold this row, counted over the table's writes, and the later ones. */
  private List<Segment> segmentsFrom(long row) {
    int first = segments.size();
    while (first > 0 && segments.get(first - 1).rowsThrough() > row) {
      first--;
    }
    return segments.subList(first, segments.size());
  }

  /** How many rows the statements before the one that is running wrote. */
  public long keptRows() {
    return keptRows;
  }

  public long rowCount() {
    return last == null ? spilledRows() : last.rowsThrough();
  }

  /** How many of the first rows are on disk. */
  public long spilledRows() {
    return spilled == null ? 0 : spilled.rowCount();
  }

  /** Moves every row to disk. Readers keep the segments that they have reached. */
  void spill(Overflow overflow) {
    dropEmptySegment();
    if (last != null) {
      spilled = spilled == null ? new SpilledWrites(overflow, codec) : spilled;
      spilled.addAll(segments);
      forgetMemory();
    }
  }

  private void forgetMemory() {
    segments.clear();
    last = null;
    index.clear();
    entries.clear();
    indexedRows = spilledRows();
  }

  boolean reliesOn(long viewId) {
    return segments.stream().anyMatch(segment -> segment.layout.leadsThrough(viewId))
        || (spilled != null
            && spilled.partsFrom(0).stream().anyMatch(part -> part.layout().leadsThrough(viewId)));
  }

  /** The memory that it holds or may come to. Buffers grow by doubling, and keys are indexed. */
  long byteSize() {
    long bytes = last == null
        ? 0
        : 2 * last.bytesThrough()
            + last.overheadThrough
            + INDEX_BYTES_PER_ROW * (rowCount() - spilledRows());
    for (OwnEntries own : entries.values()) {
      bytes += own.byteSize();
    }
    return bytes;
  }

  void keep() {
    dropEmptySegment();
    keptRows = rowCount();
  }

  void undo() {
    if (spilled != null && keptRows < spilled.rowCount()) {
      spilled.truncate(keptRows);
      spilled = keptRows == 0 ? null : spilled;
      forgetMemory();
    }
    entries.values().removeIf(own -> own.followed() > keptRows);
    for (Segment segment : segmentsFrom(keptRows)) {
      long end = Math.min(indexedRows, segment.rowsThrough());
      for (long at = Math.max(keptRows, segment.rowsBefore); at < end; at++) {
        int row = (int) (at - segment.rowsBefore);
        Key key = key(segment.view(row), row);
        index.computeIfPresent(key, (unused, write) -> write.asOf(keptRows));
      }
    }
    indexedRows = Math.min(indexedRows, keptRows);
    while (last != null && last.rowsBefore >= keptRows) {
      dropLastSegment();
    }
    if (last != null) {
      last.truncate((int) (keptRows - last.rowsBefore));
    }
  }

  /** Drops all but the first rows. */
  void rollbackTo(long rows) {
    keptRows = rows;
    undo();
  }

  /** A copy of the first rows. */
  TableWrites first(long rows) {
    TableWrites copy = new TableWrites(table, locks);
    copy.spilled = spilled == null ? null : spilled.copy();
    copy.indexedRows = spilledRows();
    copy.onlyInserts = onlyInserts;
    for (Segment segment : segments) {
      if (segment.rowsBefore < rows) {
        copy.rows(segment.layout, segment.kind, segment.readAt, segment.rows().rowCount())
            .append(segment.rows().batch());
      }
    }
    copy.rollbackTo(rows);
    return copy;
  }

  private void dropEmptySegment() {
    if (last != null && last.rows().rowCount() == 0) {
      dropLastSegment();
    }
  }

  private void dropLastSegment() {
    segments.remove(segments.size() - 1);
    last = segments.isEmpty() ? null : segments.get(segments.size() - 1);
  }

  /**
   * Sends the writes from this row on that are on disk ahead, and returns those in memory.
   *
   * @param exact as for {@link RowLayout#write}
   * @param blind whether to leave their snapshots out
   */
  public List<Write> writesFrom(long firstRow, boolean exact, boolean blind, StreamedCommit ahead) {
    if (spilled != null) {
      spilled.send(firstRow, exact, blind, ahead);
    }
    List<Write> writes = new ArrayList<>();
    for (Segment segment : segmentsFrom(firstRow)) {
      BatchBuilder rows = segment.rows();
      if (segment.rowsBefore < firstRow) {
        int[] later = IntStream.range((int) (firstRow - segment.rowsBefore), rows.rowCount())
            .toArray();
        rows = segment.layout.newRows(later.length);
        rows.append(segment.rows().batch().select(later, later.length));
      }
      if (rows.rowCount() > 0) {
        writes.add(
            segment.layout.write(exact, segment.kind, rows.batch(), blind ? null : segment.readAt));
      }
    }
    return writes;
  }
}
