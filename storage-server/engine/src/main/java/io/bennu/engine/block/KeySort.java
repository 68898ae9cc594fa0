package io.bennu.engine.block;

import io.bennu.api.vector.BytesVector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Sorts row numbers by key with a stable radix sort from the first byte. A bucket that is already
 * in order, as the rows of one time series usually are, costs one pass.
 */
public final class KeySort {
  private static final int SMALL = 24;

  private final BytesVector keys;
  private final int[] rows;
  private final int[] spare;
  private final byte[] digits;
  private final int[] starts = new int[257];
  private final Deque<Bucket> pending = new ArrayDeque<>();

  /** Rows whose keys share their first {@code depth} bytes. */
  private record Bucket(int from, int to, int depth) {}

  private KeySort(BytesVector keys, int[] rows, int count) {
    this.keys = keys;
    this.rows = rows;
    this.spare = new int[count];
    this.digits = new byte[count];
  }

  /** No key may be a prefix of another, which holds for the distinct keys of one table. */
  public static void sort(BytesVector keys, int[] rows, int count) {
    if (count <= SMALL) {
      insertionSort(keys, rows, 0, count);
      return;
    }
    KeySort sort = new KeySort(keys, rows, count);
    for (Bucket next = new Bucket(0, count, 0); next != null; next = sort.pending.poll()) {
      if (!sort.isSorted(next)) {
        sort.split(next);
      }
    }
  }

  private static void insertionSort(BytesVector keys, int[] rows, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      int row = rows[i];
      int at = i;
      for (; at > from && KeySearch.compare(keys, rows[at - 1], keys, row) > 0; at--) {
        rows[at] = rows[at - 1];
      }
      rows[at] = row;
    }
  }

  private boolean isSorted(Bucket bucket) {
    for (int i = bucket.from + 1; i < bucket.to; i++) {
      if (KeySearch.compare(keys, rows[i - 1], keys, rows[i]) > 0) {
        return false;
      }
    }
    return true;
  }

  private void split(Bucket bucket) {
    byte[] data = keys.data();
    int[] offsets = keys.offsets();
    int depth = firstDifference(bucket);
    Arrays.fill(starts, 0);
    for (int i = bucket.from; i < bucket.to; i++) {
      digits[i] = data[offsets[rows[i]] + depth];
      starts[(digits[i] & 0xFF) + 1]++;
    }
    starts[0] = bucket.from;
    for (int digit = 1; digit < starts.length; digit++) {
      starts[digit] += starts[digit - 1];
    }
    for (int i = bucket.from; i < bucket.to; i++) {
      spare[starts[digits[i] & 0xFF]++] = rows[i];
    }
    System.arraycopy(spare, bucket.from, rows, bucket.from, bucket.to - bucket.from);
    for (int digit = 0, from = bucket.from; from < bucket.to; from = starts[digit++]) {
      if (starts[digit] - from > SMALL) {
        pending.push(new Bucket(from, starts[digit], depth + 1));
      } else {
        insertionSort(keys, rows, from, starts[digit]);
      }
    }
  }

  private int firstDifference(Bucket bucket) {
    byte[] data = keys.data();
    int[] offsets = keys.offsets();
    int first = offsets[rows[bucket.from]];
    int shared = offsets[rows[bucket.from] + 1] - first;
    for (int i = bucket.to - 1; i > bucket.from && shared > bucket.depth; i--) {
      int other = offsets[rows[i]];
      int same = bucket.depth;
      while (same < shared && data[first + same] == data[other + same]) {
        same++;
      }
      shared = same;
    }
    return shared;
  }
}
