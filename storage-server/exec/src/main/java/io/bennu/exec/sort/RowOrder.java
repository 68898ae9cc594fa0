package io.bennu.exec.sort;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;
import java.util.List;

/**
 * The order of a sort. A row's rank is one long made from its first key: a lower rank comes first,
 * and only rows of equal rank need comparing. Immutable.
 */
public final class RowOrder {
  private final Plan.SortKey[] keys;
  private final long invert;
  private final long nullRank;

  public RowOrder(List<Plan.SortKey> keys) {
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
    return invert ^ Vectors.prefix(first, position);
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

  public int compare(Batch left, int leftPosition, Batch right, int rightPosition) {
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
  public int[] sort(Batch rows) {
    return RadixSort.sort(rows, keys);
  }
}
