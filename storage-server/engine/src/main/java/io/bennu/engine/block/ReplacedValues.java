package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows one column through the versions of one row after another, keeps each value that another
 * replaces, and cuts them into {@link Layer}s. The methods that change the value return how many
 * bytes they kept.
 */
final class ReplacedValues {
  private static final int ENTRY_BYTES = 28;
  private static final int MAX_DIGIT_BITS = 12;

  /**
   * A layer ends with the commit that brings it to this many. A read tests every entry of the one
   * layer that its time falls in, and pays a little for each later one.
   */
  private static final int MIN_ENTRIES = Batch.MAX_ROWS / 4;

  private final @Nullable Column column;
  private final VectorBuilder values;
  private int[] rows = new int[16];
  private long[] from = new long[16];
  private long[] to = new long[16];

  private int row = -1;
  private long since;

  /** The version whose cell is the value now, or null for the default. */
  private @Nullable Version version;

  private int cell;
  private boolean exists;

  /** Without a column it follows the marker. */
  ReplacedValues(@Nullable Column column) {
    this.column = column;
    this.values = newValues(16);
  }

  private VectorBuilder newValues(int capacity) {
    return column == null
        ? new LongVectorBuilder(capacity)
        : VectorBuilder.of(column.type(), capacity);
  }

  int row() {
    return row;
  }

  boolean isEmpty() {
    return values.size() == 0;
  }

  /** The row has the default, or no marker, from the timestamp on. */
  void startRow(int number, long timestamp) {
    row = number;
    since = timestamp;
    version = null;
    exists = false;
  }

  int mark(long timestamp, boolean nowExists) {
    int bytes = nowExists == exists ? 0 : replace(timestamp);
    exists = nowExists;
    return bytes;
  }

  int clear(long timestamp) {
    int bytes = version == null ? 0 : replace(timestamp);
    version = null;
    return bytes;
  }

  int set(Version next, int nextCell) {
    int bytes =
        version != null && version.hasValue(cell, next, nextCell) ? 0 : replace(next.timestamp());
    version = next;
    cell = nextCell;
    return bytes;
  }

  private int replace(long timestamp) {
    if (timestamp == since) {
      return 0;
    }
    int entry = values.size();
    if (entry == rows.length) {
      rows = Arrays.copyOf(rows, 2 * entry);
      from = Arrays.copyOf(from, 2 * entry);
      to = Arrays.copyOf(to, 2 * entry);
    }
    rows[entry] = row;
    from[entry] = since;
    to[entry] = timestamp;
    since = timestamp;
    int before = valueBytes();
    if (column == null) {
      ((LongVectorBuilder) values).append(exists ? 1 : 0);
    } else if (version == null) {
      values.appendValue(column.type(), column.defaultValue());
    } else {
      version.appendCell(cell, values);
    }
    return ENTRY_BYTES + valueBytes() - before;
  }

  private int valueBytes() {
    return values instanceof BytesVectorBuilder bytes ? bytes.nextValue().size() : 0;
  }

  /** Adds the layers to the parts of a blob. Each has about {@code maxBytes} of values at most. */
  List<Layer.Summary> writeLayers(int maxBytes, PageWriter pages, List<byte[]> parts) {
    List<Layer.Summary> layers = new ArrayList<>();
    int[] order = new int[values.size()];
    Arrays.setAll(order, entry -> entry);
    order = sorted(order, to);
    for (int start = 0, end; start < order.length; start = end) {
      end = endOfLayer(order, start, maxBytes);
      layers.add(writeLayer(sorted(Arrays.copyOfRange(order, start, end), from), pages, parts));
    }
    return layers;
  }

  /** A radix sort by timestamp, which leaves the entries of one commit in row order. */
  private static int[] sorted(int[] entries, long[] timestamps) {
    long min = Long.MAX_VALUE;
    long max = 0;
    for (int entry : entries) {
      min = Math.min(min, timestamps[entry]);
      max = Math.max(max, timestamps[entry]);
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    int digitBits =
        Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(entries.length));
    int[] order = entries;
    for (int shift = 0; shift < bits; shift += digitBits) {
      int mask = (1 << Math.min(digitBits, bits - shift)) - 1;
      int[] starts = new int[mask + 2];
      for (int entry : entries) {
        starts[((int) ((timestamps[entry] - min) >>> shift) & mask) + 1]++;
      }
      for (int digit = 0; digit <= mask; digit++) {
        starts[digit + 1] += starts[digit];
      }
      int[] next = new int[order.length];
      for (int entry : order) {
        next[starts[(int) ((timestamps[entry] - min) >>> shift) & mask]++] = entry;
      }
      order = next;
    }
    return order;
  }

  private int endOfLayer(int[] order, int start, int maxBytes) {
    int end = Math.min(order.length, start + Batch.MAX_ROWS);
    if (values.vector() instanceof BytesVector vector) {
      for (int at = start, bytes = 0; at < end; at++) {
        bytes += vector.end(order[at]) - vector.start(order[at]);
        end = bytes >= maxBytes ? at + 1 : end;
      }
    }
    int boundary = Math.min(end, start + MIN_ENTRIES);
    while (boundary < end && to[order[boundary - 1]] == to[order[boundary]]) {
      boundary++;
    }
    return boundary;
  }

  private Layer.Summary writeLayer(int[] entries, PageWriter pages, List<byte[]> parts) {
    int count = entries.length;
    ByteWriter out = new ByteWriter(64 + 8 * count);
    out.putCount(count);
    long[] numbers = new long[count];
    boolean leading = true;
    for (int i = 0; i < count; i++) {
      numbers[i] = rows[entries[i]];
      leading &= numbers[i] == i;
    }
    PackedLongs.write(numbers, count, out);
    for (int i = 0; i < count; i++) {
      numbers[i] = from[entries[i]];
    }
    PackedLongs.write(numbers, count, out);
    long firstTo = Long.MAX_VALUE;
    long lastTo = 0;
    for (int i = 0; i < count; i++) {
      numbers[i] = to[entries[i]];
      firstTo = Math.min(firstTo, numbers[i]);
      lastTo = Math.max(lastTo, numbers[i]);
    }
    PackedLongs.write(numbers, count, out);
    VectorBuilder picked = newValues(count);
    picked.append(values.vector(), entries, count);
    Vector page = picked.vector();
    pages.write(page, count, out);
    parts.add(out.toArray());
    return new Layer.Summary(
        parts.size() - 1,
        new Layer.Span(from[entries[0]], lastTo),
        new Layer.Span(from[entries[count - 1]], firstTo),
        leading ? count : 0,
        new ValueBounds(pages.min(), pages.max(), page.nulls() != null));
  }
}
