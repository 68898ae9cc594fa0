package io.bennu.exec.sort;

import io.bennu.api.io.Bytes;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;
import java.util.List;

/**
 * The order of a sort. A row's rank is one long made from its first key: a lower rank comes first,
 * and only rows of equal rank need comparing. Immutable.
 */
final class RowOrder {
  private final Plan.SortKey[] keys;
  private final long invert;
  private final long nullRank;

  RowOrder(List<Plan.SortKey> keys) {
    this.keys = keys.toArray(new Plan.SortKey[0]);
    this.invert = firstKey().descending() ? -1 : 0;
    this.nullRank = firstKey().nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  Plan.SortKey firstKey() {
    return keys[0];
  }

  long rank(Vector first, int position) {
    if (first.isNull(position)) {
      return nullRank;
    }
    return invert
        ^ (first instanceof BytesVector bytes
            ? Bytes.prefix(bytes.data(), bytes.start(position), bytes.end(position))
            : ((LongVector) first).values()[position]);
  }

  /** Lists the rows whose rank is at most the cutoff, and returns their number. */
  int upTo(long cutoff, Batch rows, int[] out) {
    Vector first = rows.column(firstKey().field());
    int[] positions = Batches.positions(rows);
    int count = rows.rowCount();
    int kept = 0;
    if (first instanceof LongVector longs && first.nulls() == null) {
      long[] values = longs.values();
      for (int row = 0; row < count; row++) {
        if ((values[positions[row]] ^ invert) <= cutoff) {
          out[kept++] = positions[row];
        }
      }
      return kept;
    }
    for (int row = 0; row < count; row++) {
      if (rank(first, positions[row]) <= cutoff) {
        out[kept++] = positions[row];
      }
    }
    return kept;
  }

  /** No row in the block has a lower rank. */
  long bestRank(BlockFilter.Statistics block) {
    int field = firstKey().field();
    long best = firstKey().descending() ? ~block.max(field) : block.min(field);
    return block.hasNulls(field) ? Math.min(best, nullRank) : best;
  }

  int compare(Batch left, int leftPosition, Batch right, int rightPosition) {
    for (Plan.SortKey key : keys) {
      Vector a = left.column(key.field());
      Vector b = right.column(key.field());
      boolean leftNull = a.isNull(leftPosition);
      if (leftNull != b.isNull(rightPosition)) {
        return leftNull == key.nullsFirst() ? -1 : 1;
      }
      int order = leftNull ? 0 : Vectors.compare(a, leftPosition, b, rightPosition);
      if (order != 0) {
        return key.descending() ? -order : order;
      }
    }
    return 0;
  }

  /** The positions of a batch without a selection, in order. Equal rows keep theirs. */
  int[] sort(Batch rows) {
    int count = rows.rowCount();
    Vector first = rows.column(firstKey().field());
    int[] positions = new int[count];
    long[] ranks = new long[count];
    for (int position = 0; position < count; position++) {
      positions[position] = position;
      ranks[position] = rank(first, position);
    }
    new MergeSort(rows, ranks, positions).sort(0, count);
    return positions;
  }

  private final class MergeSort {
    private final Batch rows;
    private final long[] ranks;
    private final int[] positions;
    private final long[] leftRanks;
    private final int[] leftPositions;

    MergeSort(Batch rows, long[] ranks, int[] positions) {
      this.rows = rows;
      this.ranks = ranks;
      this.positions = positions;
      this.leftRanks = new long[ranks.length / 2];
      this.leftPositions = new int[ranks.length / 2];
    }

    private boolean comesBefore(int index, long rank, int position) {
      return ranks[index] != rank
          ? ranks[index] < rank
          : compare(rows, positions[index], rows, position) < 0;
    }

    void sort(int from, int to) {
      if (to - from < 2) {
        return;
      }
      int middle = (from + to) >>> 1;
      sort(from, middle);
      sort(middle, to);
      if (!comesBefore(middle, ranks[middle - 1], positions[middle - 1])) {
        return;
      }
      int leftCount = middle - from;
      System.arraycopy(ranks, from, leftRanks, 0, leftCount);
      System.arraycopy(positions, from, leftPositions, 0, leftCount);
      int left = 0;
      int right = middle;
      for (int out = from; left < leftCount; out++) {
        if (right < to && comesBefore(right, leftRanks[left], leftPositions[left])) {
          ranks[out] = ranks[right];
          positions[out] = positions[right++];
        } else {
          ranks[out] = leftRanks[left];
          positions[out] = leftPositions[left++];
        }
      }
    }
  }
}
