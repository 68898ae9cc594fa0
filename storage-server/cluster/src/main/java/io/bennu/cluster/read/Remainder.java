package io.bennu.cluster.read;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.cluster.row.CellFormat;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/**
 * What is still to read of a request's ranges, and so which region to ask. One thread at a time.
 */
final class Remainder {
  private static final int MAX_RANGE_BYTES = 1 << 20;

  private final Calls calls;
  private final String table;
  private final RowRequest request;

  /** In the order of reading. */
  private final Deque<KeyRange> left = new ArrayDeque<>();

  /** {@code table} is the name of the regions. */
  Remainder(Calls calls, String table, RowRequest request) {
    this.calls = calls;
    this.table = table;
    this.request = request;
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

  boolean isEmpty() {
    return left.isEmpty();
  }

  /** Sends the request for the next ranges, with more behind it, and returns the reply. */
  ByteReader ask(Service service, int maxRows, Consumer<ByteWriter> more) {
    RowRequest next = request.with(nextRanges(), maxRows);
    Consumer<ByteWriter> body = out -> {
      next.write(out);
      more.accept(out);
    };
    KeyRange first = left.getFirst();
    return request.reverse()
        ? calls.callBelow(table, first.end(), service, body)
        : calls.call(table, first.start().bytes(), service, body);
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

  /** Takes off what a region has read, up to the bound that is next in its reply. */
  void pass(ByteReader reply) {
    Key reached = RowRequest.getKey(reply);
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
}
