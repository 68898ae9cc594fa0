package io.bennu.engine.stripe;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import java.util.Arrays;

/**
 * Ascending row keys, each without the bytes that it shares with the one before.
 *
 * <pre>
 * block  count of the keys after the first, the first key, the length of a tail that ends every
 *        key; for the others, {@link Bits} of their lengths, bits of the lengths of their own
 *        bytes, and those bytes without the tail
 * </pre>
 */
final class SortedKeys implements Section.BlockWriter {
  private final BytesVector keys;
  private final long[] lengths;
  private final long[] own;

  SortedKeys(BytesVector keys) {
    this.keys = keys;
    lengths = new long[keys.entryCount()];
    own = new long[lengths.length];
    for (int row = 0; row < lengths.length; row++) {
      lengths[row] = (long) keys.end(row) - keys.start(row);
      own[row] = lengths[row] - (row == 0 ? 0 : shared(keys, row - 1, row));
    }
  }

  /** How many bytes two different keys start with alike. */
  static int shared(BytesVector keys, int row, int other) {
    byte[] data = keys.data();
    return Arrays.mismatch(
        data, keys.start(row), keys.end(row), data, keys.start(other), keys.end(other));
  }

  @Override
  public long byteSize() {
    return Arrays.stream(own).sum() + own.length * (1L - tail(0, own.length));
  }

  /** How many bytes all of these keys end with, short of what tells each from the one before. */
  private int tail(int from, int to) {
    byte[] data = keys.data();
    int end = keys.end(from);
    int tail = (int) lengths[from];
    for (int row = from + 1; row < to && tail > 0; row++) {
      int most = (int) Math.min(tail, own[row] - 1);
      for (tail = 0; tail < most && data[keys.end(row) - 1 - tail] == data[end - 1 - tail]; ) {
        tail++;
      }
    }
    return to - from == 1 ? 0 : tail;
  }

  @Override
  public void write(int from, int to, ByteWriter out) {
    out.putCount(to - from - 1);
    out.putCount((int) lengths[from]);
    out.put(keys.data(), keys.start(from), keys.end(from));
    int tail = tail(from, to);
    out.putCount(tail);
    Bits.write(lengths, from + 1, to, out);
    Bits.write(own, from + 1, to, out);
    for (int row = from + 1; row < to; row++) {
      out.put(keys.data(), keys.end(row) - (int) own[row], keys.end(row) - tail);
    }
  }

  /**
   * Appends the first so many keys of a block, and puts their ends in an array from an index on.
   */
  static void read(ByteReader in, int count, ByteWriter out, int[] ends, int at) {
    int others = in.getCount();
    int first = in.skip(in.getCount());
    int previous = out.size();
    out.put(in.array(), first, in.position());
    ends[at] = out.size();
    int tailEnd = in.position();
    int tail = in.getCount();
    Bits lengths = new Bits(in, others);
    Bits owns = new Bits(in, others);
    for (int row = 1, next = in.position(); row < count; row++) {
      int own = (int) owns.get(row - 1);
      int start = out.size();
      out.put(out.array(), previous, previous + (int) lengths.get(row - 1) - own);
      out.put(in.array(), next, next + own - tail);
      out.put(in.array(), tailEnd - tail, tailEnd);
      ends[at + row] = out.size();
      next += own - tail;
      previous = start;
    }
  }

  /** The key's index in the block, or else the complement of the index that it would take. */
  static int search(ByteReader in, byte[] key, int from, int to) {
    byte[] data = in.array();
    int others = in.getCount();
    int own = in.getCount();
    int start = in.skip(own);
    int tailEnd = in.position();
    int tail = in.getCount();
    Bits lengths = new Bits(in, others);
    Bits owns = new Bits(in, others);
    int next = in.position();
    // The key before is smaller and has so many bytes right, as has any that shares more with it.
    int matched = 0;
    for (int index = 0, shared = 0; ; index++) {
      if (shared == matched) {
        int same = 0;
        int common = Math.min(own, to - from - matched);
        int order = 0;
        for (; same < common; same++) {
          byte stored = data[same < own - tail ? start + same : tailEnd - own + same];
          order = Byte.compareUnsigned(stored, key[from + matched + same]);
          if (order != 0) {
            break;
          }
        }
        order = order == 0 ? matched + own - (to - from) : order;
        if (order >= 0) {
          return order == 0 ? index : ~index;
        }
        matched += same;
      }
      if (index == others) {
        return ~(index + 1);
      }
      own = (int) owns.get(index);
      shared = (int) lengths.get(index) - own;
      if (shared < matched) {
        return ~(index + 1);
      }
      start = next;
      next += own - tail;
    }
  }
}
