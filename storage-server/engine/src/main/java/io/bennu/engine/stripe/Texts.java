package io.bennu.engine.stripe;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Lz4;
import java.util.Arrays;

/** Values of bytes: the {@link Series} of their lengths, then all of them as {@link Lz4}. */
final class Texts implements Section.BlockWriter {
  /** After a block that did not compress, so many are not tried. */
  private static final int UNTRIED_BLOCKS = 15;

  private final byte[] data;
  private final int[] offsets;
  private final long[] lengths;
  private int untried;

  /** The values lie end to end. */
  Texts(byte[] data, int[] offsets, int count) {
    this.data = data;
    this.offsets = offsets;
    this.lengths = new long[count];
    Arrays.setAll(lengths, index -> offsets[index + 1] - offsets[index]);
  }

  int count() {
    return lengths.length;
  }

  int dataBytes() {
    return offsets[count()] - offsets[0];
  }

  @Override
  public long byteSize() {
    return (long) dataBytes() + count();
  }

  @Override
  public void write(int from, int to, ByteWriter out) {
    Series.write(lengths, from, to, out);
    if (untried > 0) {
      untried--;
      Lz4.writePlain(data, offsets[from], offsets[to], out);
    } else if (!Lz4.write(data, offsets[from], offsets[to], out)) {
      untried = UNTRIED_BLOCKS;
    }
  }

  /** Appends some values to {@code out}, and puts their lengths in an array from {@code at} on. */
  static void read(ByteReader in, int from, int to, long[] lengths, int at, ByteWriter out) {
    Series series = new Series(in);
    series.read(from, to, lengths, at);
    int start = (int) series.sum(from);
    int end = start;
    for (int index = at; index < at + to - from; index++) {
      end += (int) lengths[index];
    }
    if (end > start) {
      Lz4.read(in, start, end, out);
    }
  }
}
