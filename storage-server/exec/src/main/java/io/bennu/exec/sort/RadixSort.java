package io.bennu.exec.sort;

import io.bennu.api.io.Bytes;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * A stable sort of one batch. It orders the rows by the first key, seven bytes at a time if it is
 * bytes, and then each stretch of equal rows by what comes next. No two rows are ever compared
 * whole.
 */
final class RadixSort {
  private static final int FEW_ROWS = 24;
  private static final int MAX_DIGIT_BITS = 11;
  private static final int BYTES_PER_RANK = 7;

  /** Rows that are equal up to a byte of a key. */
  private record Stretch(int from, int to, int key, int offset) {}

  private final Batch rows;
  private final Plan.SortKey[] keys;
  private final int[] positions;
  private final long[] ranks;
  private final Deque<Stretch> pending = new ArrayDeque<>();
  private int[] sparePositions = Buffers.NO_INTS;
  private long[] spareRanks = Buffers.NO_LONGS;
  private int[] counts = Buffers.NO_INTS;

  private RadixSort(Batch rows, Plan.SortKey[] keys) {
    this.rows = rows;
    this.keys = keys;
    this.positions = Batches.upTo(rows.rowCount());
    this.ranks = new long[positions.length];
  }

  /** The positions of a batch without a selection, in order. */
  static int[] sort(Batch rows, Plan.SortKey[] keys) {
    RadixSort sort = new RadixSort(rows, keys);
    sort.later(0, rows.rowCount(), 0, 0);
    while (!sort.pending.isEmpty()) {
      sort.refine(sort.pending.pop());
    }
    return sort.positions;
  }

  private void later(int from, int to, int key, int offset) {
    if (to - from > 1 && key < keys.length) {
      pending.push(new Stretch(from, to, key, offset));
    }
  }

  private void refine(Stretch stretch) {
    Plan.SortKey key = keys[stretch.key];
    Vector values = rows.column(key.field());
    int from = stretch.from;
    int to = stretch.to;
    if (values.nulls() != null && stretch.offset == 0) {
      int nulls = setNullsApart(values, key.nullsFirst(), from, to);
      int firstNull = key.nullsFirst() ? from : to - nulls;
      later(firstNull, firstNull + nulls, stretch.key + 1, 0);
      from += key.nullsFirst() ? nulls : 0;
      to -= key.nullsFirst() ? 0 : nulls;
    }
    long invert = key.descending() ? -1 : 0;
    rank(values, stretch.offset, invert, from, to);
    sortByRank(from, to);
    for (int start = from, end = from; start < to; start = end) {
      while (end < to && ranks[end] == ranks[start]) {
        end++;
      }
      boolean more =
          values instanceof BytesVector && ((ranks[start] ^ invert) & 0xFF) > BYTES_PER_RANK;
      later(start, end, stretch.key + (more ? 0 : 1), more ? stretch.offset + BYTES_PER_RANK : 0);
    }
  }

  /** Returns their number. */
  private int setNullsApart(Vector values, boolean first, int from, int to) {
    int nulls = 0;
    for (int i = from; i < to; i++) {
      boolean isNull = values.isNull(positions[i]);
      ranks[i] = isNull == first ? 0 : 1;
      nulls += isNull ? 1 : 0;
    }
    sortByRank(from, to);
    return nulls;
  }

  /** The last byte of a rank of bytes says how many are left, up to one more than it holds. */
  private void rank(Vector values, int offset, long invert, int from, int to) {
    if (values instanceof BytesVector bytes) {
      for (int i = from; i < to; i++) {
        int start = bytes.start(positions[i]) + offset;
        int end = bytes.end(positions[i]);
        long left = Math.min(end - start, BYTES_PER_RANK + 1);
        ranks[i] = invert ^ ((Bytes.prefix(bytes.data(), start, end) & ~0xFFL) | left);
      }
    } else {
      long[] longs = ((LongVector) values).values();
      for (int i = from; i < to; i++) {
        ranks[i] = invert ^ longs[positions[i]];
      }
    }
  }

  private void sortByRank(int from, int to) {
    if (to - from <= FEW_ROWS) {
      insertEach(from, to);
      return;
    }
    long min = ranks[from];
    boolean sorted = true;
    for (int i = from + 1; i < to; i++) {
      min = Math.min(min, ranks[i]);
      sorted &= ranks[i - 1] <= ranks[i];
    }
    long varying = 0;
    for (int i = from; i < to && !sorted; i++) {
      varying |= ranks[i] - min;
    }
    int bits = Math.min(MAX_DIGIT_BITS, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(to - from));
    int mask = (1 << bits) - 1;
    if (withoutLowDigit(withoutLowDigit(varying, mask), mask) == 0) {
      for (; varying != 0; varying = withoutLowDigit(varying, mask)) {
        distribute(from, to, min, Long.numberOfTrailingZeros(varying), mask);
      }
      return;
    }
    // Long ranks are mostly told apart by their first digits.
    int shift = Long.SIZE - Long.numberOfLeadingZeros(varying) - bits;
    distribute(from, to, min, shift, mask);
    for (int start = from, end = from; start < to; start = end) {
      long digit = (ranks[start] - min) >>> shift;
      while (end < to && (ranks[end] - min) >>> shift == digit) {
        end++;
      }
      sortByRank(start, end);
    }
  }

  private static long withoutLowDigit(long bits, int mask) {
    return bits & ~((long) mask << Long.numberOfTrailingZeros(bits));
  }

  private void distribute(int from, int to, long min, int shift, int mask) {
    counts = Buffers.fit(counts, mask + 1);
    sparePositions = Buffers.fit(sparePositions, to - from);
    spareRanks = Buffers.fit(spareRanks, to - from);
    Arrays.fill(counts, 0, mask + 1, 0);
    for (int i = from; i < to; i++) {
      counts[(int) ((ranks[i] - min) >>> shift) & mask]++;
    }
    for (int digit = 0, start = 0; digit <= mask; digit++) {
      int count = counts[digit];
      counts[digit] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      int place = counts[(int) ((ranks[i] - min) >>> shift) & mask]++;
      spareRanks[place] = ranks[i];
      sparePositions[place] = positions[i];
    }
    System.arraycopy(spareRanks, 0, ranks, from, to - from);
    System.arraycopy(sparePositions, 0, positions, from, to - from);
  }

  private void insertEach(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long rank = ranks[i];
      int position = positions[i];
      int at = i;
      for (; at > from && ranks[at - 1] > rank; at--) {
        ranks[at] = ranks[at - 1];
        positions[at] = positions[at - 1];
      }
      ranks[at] = rank;
      positions[at] = position;
    }
  }
}
