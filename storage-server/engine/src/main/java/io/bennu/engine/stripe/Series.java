package io.bennu.engine.stripe;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbers as {@link Bits}, with each run of equal ones written once if that is shorter.
 *
 * <pre>
 * series  count, run count or 0, [bits of the runs' lengths], bits of the numbers
 * </pre>
 */
final class Series {
  /** About what a run's length takes, and what a second header does. */
  private static final int LENGTH_BITS = 7;

  private static final int HEADER_BITS = 32;

  private final int runs;
  private final @Nullable Bits lengths;
  private final Bits values;

  Series(ByteReader in) {
    int count = in.getCount();
    runs = in.getCountUpTo(Batch.MAX_ROWS);
    lengths = runs == 0 ? null : new Bits(in, runs);
    values = new Bits(in, runs == 0 ? count : runs);
  }

  void read(int from, int to, long[] target, int at) {
    if (lengths == null) {
      values.read(from, to, target, at);
      return;
    }
    for (int run = 0, start = 0; start < to; run++) {
      int end = Math.min(to, start + (int) lengths.get(Objects.checkIndex(run, runs)));
      if (end > from) {
        Arrays.fill(target, at + Math.max(0, start - from), at + end - from, values.get(run));
      }
      start = end;
    }
  }

  /** Of the first so many. */
  long sum(int count) {
    if (lengths == null) {
      return values.sum(count);
    }
    long sum = 0;
    for (int run = 0, left = count; left > 0; run++) {
      int taken = Math.min(left, (int) lengths.get(Objects.checkIndex(run, runs)));
      sum += taken * values.get(run);
      left -= taken;
    }
    return sum;
  }

  /** What writing some numbers needs to know of them. */
  record Shape(int count, int runs, int width) {
    static Shape of(long[] values, int from, int to) {
      long min = from == to ? 0 : values[from];
      long max = min;
      int runs = 1;
      for (int index = from + 1; index < to; index++) {
        min = Math.min(min, values[index]);
        max = Math.max(max, values[index]);
        runs += values[index] == values[index - 1] ? 0 : 1;
      }
      return new Shape(to - from, runs, Bits.widthOf(max - min));
    }

    int bits() {
      return Math.min(count * width, HEADER_BITS + runs * (width + LENGTH_BITS));
    }
  }

  static void write(long[] values, int from, int to, ByteWriter out) {
    write(values, from, Shape.of(values, from, to), out);
  }

  static void write(long[] values, int from, Shape shape, ByteWriter out) {
    out.putCount(shape.count);
    if (shape.bits() == shape.count * shape.width) {
      out.putCount(0);
      Bits.write(values, from, from + shape.count, out);
      return;
    }
    long[] lengths = new long[shape.runs];
    long[] distinct = new long[shape.runs];
    for (int index = from, run = -1; index < from + shape.count; index++) {
      if (run < 0 || values[index] != distinct[run]) {
        distinct[++run] = values[index];
      }
      lengths[run]++;
    }
    out.putCount(shape.runs);
    Bits.write(lengths, 0, shape.runs, out);
    Bits.write(distinct, 0, shape.runs, out);
  }
}
