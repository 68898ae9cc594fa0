package io.bennu.engine.stripe;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.engine.blob.Lz4;
import org.jspecify.annotations.Nullable;

/**
 * Values of bytes.
 *
 * <pre>
 * block         {@link Series} of their lengths, all of them as {@link Lz4}
 * with symbols  series of the lengths of their codes, size of the values, the codes
 * </pre>
 */
final class Texts implements Section.BlockWriter {
  /** After a block that did not compress, so many are not tried. */
  private static final int UNTRIED_BLOCKS = 63;

  private final BytesVector values;
  private final long[] lengths;
  private @Nullable BytesVector codes;
  private int untried;

  /** Where its {@link Symbols} lie in the blob, once they are written; else 0. */
  int symbolsAt;

  long symbolsId;

  /** The values lie end to end. */
  Texts(byte[] data, int[] offsets, int count) {
    this.values = new BytesVector(data, offsets, count, null, null);
    this.lengths = new long[count];
  }

  int count() {
    return lengths.length;
  }

  int dataBytes() {
    return size(values, 0, count());
  }

  private static int size(BytesVector vector, int from, int to) {
    return vector.offsets()[to] - vector.offsets()[from];
  }

  void appendTo(int index, int maxBytes, BytesVectorBuilder out) {
    int start = values.start(index);
    out.append(values.data(), start, Math.min(values.end(index), start + maxBytes));
  }

  /** Returns the size of the codes. */
  int encode(Symbols symbols) {
    BytesVectorBuilder out = new BytesVectorBuilder(count(), dataBytes());
    for (int index = 0; index < count(); index++) {
      symbols.encode(values.data(), values.start(index), values.end(index), out.nextValue());
      out.endValue();
    }
    codes = out.vector();
    return out.nextValue().size();
  }

  void forgetEncoding() {
    codes = null;
  }

  @Override
  public long byteSize() {
    return (long) size(codes == null ? values : codes, 0, count()) + count();
  }

  @Override
  public void write(int from, int to, ByteWriter out) {
    BytesVector stored = codes == null ? values : codes;
    int[] offsets = stored.offsets();
    for (int index = from; index < to; index++) {
      lengths[index] = (long) offsets[index + 1] - offsets[index];
    }
    Series.write(lengths, from, to, out);
    if (codes != null) {
      out.putCount(size(values, from, to));
      out.put(stored.data(), offsets[from], offsets[to]);
    } else if (untried > 0) {
      untried--;
      Lz4.writePlain(stored.data(), offsets[from], offsets[to], out);
    } else if (!Lz4.write(stored.data(), offsets[from], offsets[to], out)) {
      untried = UNTRIED_BLOCKS;
    }
  }

  /** Appends some values to {@code out}, and puts their lengths in an array from {@code at} on. */
  static void read(
      ByteReader in,
      byte @Nullable [] symbols,
      int from,
      int to,
      long[] lengths,
      int at,
      ByteWriter out) {
    Series series = new Series(in);
    series.read(from, to, lengths, at);
    int start = (int) series.sum(from);
    int size = 0;
    for (int index = at; index < at + to - from; index++) {
      size += (int) lengths[index];
    }
    if (size > 0 && symbols == null) {
      Lz4.read(in, start, start + size, out);
    } else if (symbols != null) {
      int end = out.reserve((int) Math.min(in.getCount(), (long) Long.BYTES * size) + Long.BYTES);
      for (int index = at, next = in.position() + start; index < at + to - from; index++) {
        int before = end;
        end = Symbols.decode(
            symbols, in.array(), next, next + (int) lengths[index], out.array(), before);
        next += (int) lengths[index];
        lengths[index] = (long) end - before;
      }
      out.truncate(end);
    }
  }
}
