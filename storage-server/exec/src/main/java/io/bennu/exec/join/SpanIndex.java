package io.bennu.exec.join;

import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.run.Run;
import java.util.Arrays;

/** The right rows of a join, by their spans under one {@link Reach}. Immutable. */
final class SpanIndex {
  /** With what is needed only to build it. */
  static final int BYTES_PER_ROW = 64;

  /** By row. */
  private final long[] starts;

  private final long[] ends;

  /** By place, which is the order of the starts. */
  private final long[] sortedStarts;

  private final int[] rows;

  /** A heap-shaped tree: the leaves are the ends by place, and a node has its children's last. */
  private final long[] lastEnds;

  private final int leaves;

  SpanIndex(Run run, Reach.Ends span, Batch right) {
    int count = right.rowCount();
    starts = new long[count];
    ends = new long[count];
    for (int from = 0; from < count; from += Batch.MAX_ROWS) {
      run.checkCancelled();
      Batch some = Gather.range(right, from, Math.min(count, from + Batch.MAX_ROWS));
      span.measure(some, run.bindings(), starts, ends, from);
    }
    sortedStarts = starts.clone();
    Arrays.sort(sortedStarts);
    leaves = Integer.highestOneBit(count) * 2;
    lastEnds = new long[2 * leaves];
    Arrays.fill(lastEnds, Long.MIN_VALUE);
    rows = new int[count];
    int[] ties = new int[count + 1];
    for (int row = count - 1; row >= 0; row--) {
      int past = placesUpTo(starts[row]);
      int place = past - ++ties[past];
      rows[place] = row;
      lastEnds[leaves + place] = ends[row];
    }
    for (int node = leaves - 1; node > 0; node--) {
      lastEnds[node] = Math.max(lastEnds[2 * node], lastEnds[2 * node + 1]);
    }
  }

  int rowAt(int place) {
    return rows[place];
  }

  boolean overlaps(int row, long start, long end) {
    return starts[row] <= end && start <= ends[row];
  }

  /** How many spans start no later than this. */
  int placesUpTo(long end) {
    int low = 0;
    int high = sortedStarts.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sortedStarts[middle] <= end) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The first place from this one on whose span ends no earlier, or else one past all places. */
  int nextReaching(int place, long start) {
    int node = leaves + place;
    while (lastEnds[node] < start) {
      // On to the largest subtree that begins where this one ends.
      node++;
      node >>>= Integer.numberOfTrailingZeros(node);
      if (node == 1) {
        return leaves;
      }
    }
    while (node < leaves) {
      node = lastEnds[2 * node] >= start ? 2 * node : 2 * node + 1;
    }
    return node - leaves;
  }
}
