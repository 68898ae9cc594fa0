package io.bennu.engine.stripe;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/**
 * Numbers as a {@link Series} of themselves or of their differences, whichever is shorter.
 *
 * <pre>
 * numbers  0 (1), series | 1 (1), the first number, series of the differences
 * </pre>
 */
final class Numbers {
  private Numbers() {}

  /** The scratch array takes the differences. */
  static void write(long[] values, int from, int to, long[] scratch, ByteWriter out) {
    Series.Shape plain = Series.Shape.of(values, from, to);
    if (plain.width() > 0) {
      for (int index = from + 1; index < to; index++) {
        scratch[index - from - 1] = values[index] - values[index - 1];
      }
      Series.Shape differences = Series.Shape.of(scratch, 0, to - from - 1);
      if (differences.bits() + Long.SIZE < plain.bits()) {
        out.putBoolean(true);
        Bits.putSigned(values[from], out);
        Series.write(scratch, 0, differences, out);
        return;
      }
    }
    out.putBoolean(false);
    Series.write(values, from, plain, out);
  }

  /** Reads some of them, perhaps none, and leaves the reader after all. */
  static void read(ByteReader in, int from, int to, long[] target, int at) {
    if (!in.getBoolean()) {
      new Series(in).read(from, to, target, at);
      return;
    }
    long first = Bits.getSigned(in);
    Series differences = new Series(in);
    if (from < to) {
      long value = first + differences.sum(from);
      target[at] = value;
      differences.read(from, to - 1, target, at + 1);
      for (int index = at + 1; index < at + to - from; index++) {
        value += target[index];
        target[index] = value;
      }
    }
  }
}
