package io.bennu.engine.journal;

import io.bennu.api.vector.BytesVector;
import java.util.Arrays;

/** The {@link KeyPage} that entries are being added to. */
final class OpenPage {
  static final int MAX_ENTRIES = 4096;
  static final int FULL_BYTES = 128 << 10;

  private byte[] data;
  private int[] offsets;
  private long[] runCommits = new long[2];
  private long[] runStarts = new long[2];
  private long firstPosition;
  private int count;
  private int runCount;

  OpenPage() {
    data = new byte[0];
    offsets = new int[1];
  }

  /** With room for as much as a page that was filled. */
  OpenPage(OpenPage full) {
    data = new byte[Math.min(FULL_BYTES, full.offsets[full.count])];
    offsets = new int[full.count + 1];
  }

  boolean isEmpty() {
    return count == 0;
  }

  boolean isFull() {
    return count == MAX_ENTRIES || offsets[count] >= FULL_BYTES;
  }

  /**
   * Adds as many of the keys from {@code from} to {@code to} as fit, and returns how many that is.
   * If memory runs out it adds none.
   *
   * @param position that of the first of them
   */
  int add(BytesVector keys, int from, int to, long commit, long position) {
    int[] source = keys.offsets();
    int added = Math.min(to - from, MAX_ENTRIES - count);
    while (added > 1 && source[from + added] - source[from] > FULL_BYTES) {
      added /= 2;
    }
    int bytes = source[from + added] - source[from];
    makeRoom(added, bytes);
    firstPosition = count == 0 ? position : firstPosition;
    if (count == 0 || runCommits[runCount - 1] != commit) {
      runCommits[runCount] = commit;
      runStarts[runCount++] = count;
    }
    System.arraycopy(keys.data(), source[from], data, offsets[count], bytes);
    int shift = offsets[count] - source[from];
    for (int i = 1; i <= added; i++) {
      offsets[count + i] = source[from + i] + shift;
    }
    count += added;
    return added;
  }

  private void makeRoom(int entries, int bytes) {
    if (offsets[count] + bytes > data.length) {
      data = Arrays.copyOf(data, Math.max(offsets[count] + bytes, 2 * data.length));
    }
    if (count + entries >= offsets.length) {
      offsets = Arrays.copyOf(offsets, 1 + Math.min(MAX_ENTRIES, entries + 2 * count));
    }
    if (runCount == runStarts.length) {
      runCommits = Arrays.copyOf(runCommits, 2 * runCount);
      runStarts = Arrays.copyOf(runStarts, 2 * runCount);
    }
  }

  /** The entries so far, which later additions leave as they are. */
  KeyPage view() {
    return new KeyPage(
        new BytesVector(data, offsets, count, null, null),
        firstPosition,
        runCommits,
        runStarts,
        runCount);
  }
}
