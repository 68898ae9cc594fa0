package io.bennu.cluster.read;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.cluster.row.CellFormat;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import io.bennu.engine.block.FetchedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.RowSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the ranges of a {@link RowRequest} to their end, region after region. One thread. */
public final class RowFetch implements RowSource {
  private static final int GROWTH = 4;
  private static final int MAX_RANGE_BYTES = 1 << 20;

  private final Calls calls;
  private final Table table;
  private final String name;
  private final RowRequest request;

  /** In the order of reading. */
  private final Deque<KeyRange> left = new ArrayDeque<>();

  private int maxRows;
  private long bytesRead;
  private long regionBytes;

  /** {@code name} is that of the table's regions. */
  public RowFetch(Calls calls, Table table, String name, RowRequest request) {
    this.calls = calls;
    this.table = table;
    this.name = name;
    this.request = request;
    this.maxRows = request.maxRows();
    for (KeyRange range : request.ranges()) {
      Key start = storable(range.start());
      Key end = storable(range.end());
      if (start.compareTo(end) < 0 && request.reverse()) {
        left.addFirst(new KeyRange(start, end));
      } else if (start.compareTo(end) < 0) {
        left.addLast(new KeyRange(start, end));
      }
    }
  }

  /** A bound that is short enough to look up, and has the same stored keys on each side. */
  private static Key storable(Key bound) {
    return bound.bytes().length <= CellFormat.MAX_KEY_BYTES
        ? bound
        : KeyRange.only(Key.copyOf(bound.bytes(), 0, CellFormat.MAX_KEY_BYTES)).end();
  }

  @Override
  public @Nullable Rows next() {
    Rows rows = null;
    while (rows == null && !isDone()) {
      rows = ask();
    }
    return rows;
  }

  public boolean isDone() {
    return left.isEmpty();
  }

  /** One round trip, which may give no rows. */
  public @Nullable Rows ask() {
    RowRequest next = request.with(nextRanges(), maxRows);
    maxRows = Math.min(Batch.MAX_ROWS, maxRows * GROWTH);
    KeyRange first = left.getFirst();
    ByteReader reply = request.reverse()
        ? calls.callBelow(name, first.end(), Service.READ, next::write)
        : calls.call(name, first.start().bytes(), Service.READ, next::write);
    pass(RowRequest.getKey(reply));
    bytesRead += reply.getLong();
    regionBytes = reply.getLong();
    int count = Bytes.getInt(reply.array(), reply.skip(Integer.BYTES));
    return count == 0 ? null : FetchedRows.read(table, reply, count, request.reverse());
  }

  private List<KeyRange> nextRanges() {
    List<KeyRange> ranges = new ArrayList<>();
    long bytes = 0;
    for (Iterator<KeyRange> each = left.iterator();
        each.hasNext() && ranges.size() < Batch.MAX_ROWS && bytes < MAX_RANGE_BYTES; ) {
      KeyRange range = each.next();
      ranges.add(range);
      bytes += range.start().bytes().length + range.end().bytes().length;
    }
    if (request.reverse()) {
      Collections.reverse(ranges);
    }
    return ranges;
  }

  private void pass(Key reached) {
    while (!left.isEmpty()) {
      KeyRange range = left.removeFirst();
      Key start = request.reverse() ? range.start() : Key.max(range.start(), reached);
      Key end = request.reverse() ? Key.min(range.end(), reached) : range.end();
      if (start.compareTo(end) < 0) {
        left.addFirst(new KeyRange(start, end));
        return;
      }
    }
  }

  /** Of keys and values, so far. */
  public long bytesRead() {
    return bytesRead;
  }

  /** The size of the region that answered last. */
  public long regionBytes() {
    return regionBytes;
  }
}
