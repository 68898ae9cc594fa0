package io.bennu.exec.batch;

import io.bennu.api.vector.Batch;

/**
 * Scratch arrays that start empty and grow to what the batches need. Growing drops the contents.
 */
public final class Buffers {
  public static final int[] NO_INTS = {};
  public static final long[] NO_LONGS = {};
  public static final boolean[] NO_FLAGS = {};

  private Buffers() {}

  public static int[] fit(int[] buffer, int length) {
    return buffer.length >= length ? buffer : new int[grown(buffer.length, length)];
  }

  public static long[] fit(long[] buffer, int length) {
    return buffer.length >= length ? buffer : new long[grown(buffer.length, length)];
  }

  public static boolean[] fit(boolean[] buffer, int length) {
    return buffer.length >= length ? buffer : new boolean[grown(buffer.length, length)];
  }

  private static int grown(int current, int needed) {
    return Math.max(needed, Math.min(2 * current, Batch.MAX_ROWS));
  }
}
