package io.bennu.jdbc.buffer;

import io.bennu.api.Snapshot;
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

/** The uncommitted writes to one table, in order. */
public final class TableWrites {
  private static final int INDEX_BYTES_PER_ROW = 128;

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
  private @Nullable Segment last;
  private boolean onlyInserts = true;
  private long keptRows;
  private long indexedRows;
  private long indexBytes;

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
      last = new Segment(layout, kind, readAt, expectedRows, last);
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
    RowWrite write = index().get(key);
    return write == null ? null : write.isDelete() ? Write.Kind.DELETE : Write.Kind.UPSERT;
  }

  /**
   * What all the writes so far, which {@code rows} stands for, make of an index at a snapshot. Null
   * if it cannot hold them.
   */
  public OwnWrites.@Nullable Layer entries(
      OwnWrites.Layer rows, Snapshot snapshot, OwnEntries.Source source, RowReader reader) {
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

  NavigableMap<Key, RowWrite> index() {
    if (indexedRows == rowCount()) {
      return index;
    }
    for (Segment segment : segmentsFrom(indexedRows)) {
      for (; indexedRows < segment.rowsThrough(); indexedRows++) {
        int row = (int) (indexedRows - segment.rowsBefore);
        Key key = key(segment.view(row), row);
        index.compute(key, (unused, previous) -> RowWrite.after(previous, segment, row));
        indexBytes += indexBytes(key);
      }
    }
    return index;
  }

  private static int indexBytes(Key key) {
    return INDEX_BYTES_PER_ROW + key.bytes().length;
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
    return last == null ? 0 : last.rowsThrough();
  }

  boolean reliesOn(long viewId) {
    return segments.stream().anyMatch(segment -> segment.layout.leadsThrough(viewId));
  }

  long valueBytes() {
    return last == null ? 0 : last.bytesThrough();
  }

  long overheadBytes() {
    long bytes = last == null ? 0 : last.overheadThrough + indexBytes;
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
    entries.values().removeIf(own -> own.followed() > keptRows);
    for (Segment segment : segmentsFrom(keptRows)) {
      long end = Math.min(indexedRows, segment.rowsThrough());
      for (long at = Math.max(keptRows, segment.rowsBefore); at < end; at++) {
        int row = (int) (at - segment.rowsBefore);
        Key key = key(segment.view(row), row);
        index.computeIfPresent(key, (unused, write) -> write.asOf(keptRows));
        indexBytes -= indexBytes(key);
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

  /** The writes from this row on, without their snapshots. */
  public List<Write> blindFrom(long firstRow) {
    List<Write> writes = new ArrayList<>();
    for (Segment segment : segmentsFrom(firstRow)) {
      BatchBuilder rows = segment.rows();
      if (segment.rowsBefore < firstRow) {
        int[] later = IntStream.range((int) (firstRow - segment.rowsBefore), rows.rowCount())
            .toArray();
        rows = segment.layout.newRows(later.length);
        rows.append(segment.rows().batch().select(later, later.length));
      }
      writes.add(segment.layout.write(false, segment.kind, rows, null));
    }
    return writes;
  }

  void addTo(List<Write> writes, boolean exact) {
    for (Segment segment : segments) {
      if (segment.rows().rowCount() > 0) {
        writes.add(segment.layout.write(exact, segment.kind, segment.rows(), segment.readAt));
      }
    }
  }
}
