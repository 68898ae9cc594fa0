package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.PackedLongs;
import io.bennu.engine.blob.Part;

/**
 * Values that one column had before its stored state, each with its row and the time in which it
 * was valid. A column's layers are in the order of replacement, so a read of one moment needs few
 * of them. Within a layer the oldest value is first, so the read needs only its beginning.
 *
 * <pre>
 * layer  entry count; the rows, the first timestamps, and those of the replacements, as
 *        {@link PackedLongs}; a {@link Page} of the values
 * </pre>
 */
final class Layer implements Part {
  /** The timestamps from {@code from} on and below {@code to}. */
  record Span(long from, long to) {
    static Span read(ByteReader in) {
      return new Span(in.getLong(), in.getLong());
    }

    void write(ByteWriter out) {
      out.putLong(from);
      out.putLong(to);
    }

    boolean contains(long timestamp) {
      return from <= timestamp && timestamp < to;
    }
  }

  /**
   * What is known of a layer without reading it.
   *
   * @param any no entry is valid outside this
   * @param all every entry is valid within this
   * @param leadingRows the entry count if each entry's number is that of its row, or else 0
   */
  record Summary(int part, Span any, Span all, int leadingRows, ValueBounds bounds) {
    static Summary read(ByteReader in) {
      return new Summary(
          in.getCount(), Span.read(in), Span.read(in), in.getCount(), ValueBounds.read(in));
    }

    void write(ByteWriter out) {
      out.putCount(part);
      any.write(out);
      all.write(out);
      out.putCount(leadingRows);
      bounds.write(out);
    }
  }

  private final int count;
  final PackedLongs rows;
  private final PackedLongs from;
  final PackedLongs to;
  final Page values;
  private final long byteSize;

  Layer(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    count = in.getCountUpTo(Batch.MAX_ROWS);
    rows = PackedLongs.read(in, count);
    from = PackedLongs.read(in, count);
    to = PackedLongs.read(in, count);
    values = new Page(in, count);
    byteSize =
        256L + rows.byteSize(count) + from.byteSize(count) + to.byteSize(count) + values.byteSize();
  }

  /** How many entries had been written by a timestamp. */
  int countUpTo(long timestamp) {
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (from.get(middle) <= timestamp) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public long byteSize() {
    return byteSize;
  }
}
