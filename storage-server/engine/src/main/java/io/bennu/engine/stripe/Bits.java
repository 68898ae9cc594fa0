package io.bennu.engine.stripe;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.engine.blob.Window;
import java.util.Arrays;

/**
 * Numbers as multiples of a step above a base, in as few bits as they need, and read in place. All
 * arithmetic wraps around.
 *
 * <pre>
 * bits  width (1; plus 128 if a step follows), base, [step], the multiples
 * </pre>
 */
final class Bits {
  private static final int HAS_STEP = 0x80;

  /** A wider number could straddle more than a word, so it takes a whole one. */
  private static final int MAX_PACKED_WIDTH = Long.SIZE - Byte.SIZE;

  private final byte[] data;
  private final int start;
  private final int width;
  private final long mask;
  private final long base;
  private final long step;

  /** The reader's array must go on for {@link Window#SLACK} bytes. */
  Bits(ByteReader in, int count) {
    int header = in.getByte();
    width = header & ~HAS_STEP;
    mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    base = getSigned(in);
    step = header == width ? 1 : getSigned(in);
    data = in.array();
    start = in.skip((width * count + 7) >>> 3);
  }

  long get(int index) {
    return base + step * multiple(index * width);
  }

  private long multiple(int bit) {
    return word(bit) & mask;
  }

  private long word(int bit) {
    return Bytes.getLong(data, start + (bit >>> 3)) >>> (bit & 7);
  }

  void read(int from, int to, long[] target, int at) {
    int end = at + to - from;
    if (width == 0) {
      Arrays.fill(target, at, end, base);
      return;
    }
    int index = at;
    int bit = from * width;
    // One word holds four narrow numbers, or two.
    for (; 4 * width <= MAX_PACKED_WIDTH && index < end - 3; index += 4, bit += 4 * width) {
      long word = word(bit);
      target[index] = base + step * (word & mask);
      target[index + 1] = base + step * (word >>> width & mask);
      target[index + 2] = base + step * (word >>> (2 * width) & mask);
      target[index + 3] = base + step * (word >>> (3 * width) & mask);
    }
    for (; 2 * width <= MAX_PACKED_WIDTH && index < end - 1; index += 2, bit += 2 * width) {
      long word = word(bit);
      target[index] = base + step * (word & mask);
      target[index + 1] = base + step * (word >>> width & mask);
    }
    for (; index < end; index++, bit += width) {
      target[index] = base + step * multiple(bit);
    }
  }

  /** Of the first so many. */
  long sum(int count) {
    long multiples = 0;
    for (int index = 0; width > 0 && index < count; index++) {
      multiples += multiple(index * width);
    }
    return base * count + step * multiples;
  }

  static int widthOf(long span) {
    int width = Long.SIZE - Long.numberOfLeadingZeros(span);
    return width > MAX_PACKED_WIDTH ? Long.SIZE : width;
  }

  static void write(long[] values, int from, int to, ByteWriter out) {
    long min = from == to ? 0 : values[from];
    long max = min;
    for (int index = from; index < to; index++) {
      min = Math.min(min, values[index]);
      max = Math.max(max, values[index]);
    }
    long step = max - min > 1 ? commonStep(values, from, to, min, max - min) : 1;
    int width = widthOf((max - min) / step);
    out.putByte(step == 1 ? width : width | HAS_STEP);
    putSigned(min, out);
    if (step != 1) {
      putSigned(step, out);
    }
    if (width > 0) {
      pack(values, from, to, min, step, width, out);
    }
  }

  private static long commonStep(long[] values, int from, int to, long min, long span) {
    long step = span;
    for (int index = from; index < to && step > 1; index++) {
      for (long rest = values[index] - min; rest != 0; ) {
        long next = step % rest;
        step = rest;
        rest = next;
      }
    }
    return step;
  }

  private static void pack(
      long[] values, int from, int to, long min, long step, int width, ByteWriter out) {
    int length = (width * (to - from) + 7) >>> 3;
    int start = out.reserve(length + Long.BYTES);
    byte[] data = out.array();
    int at = start;
    long word = 0;
    int filled = 0;
    for (int index = from; index < to; index++) {
      long multiple = step == 1 ? values[index] - min : (values[index] - min) / step;
      word |= multiple << filled;
      filled += width;
      if (filled >= Long.SIZE) {
        Bytes.setLong(data, at, word);
        at += Long.BYTES;
        filled -= Long.SIZE;
        word = filled == 0 ? 0 : multiple >>> (width - filled);
      }
    }
    Bytes.setLong(data, at, word);
    out.truncate(start + length);
  }

  /** Zigzag, then LEB128. */
  static void putSigned(long value, ByteWriter out) {
    long rest = value << 1 ^ value >> (Long.SIZE - 1);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out.putByte((int) rest | 0x80);
    }
    out.putByte((int) rest);
  }

  static long getSigned(ByteReader in) {
    long zigzag = 0;
    for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      next = in.getByte();
      zigzag |= (next & 0x7FL) << shift;
    }
    return zigzag >>> 1 ^ -(zigzag & 1);
  }
}
