package io.bennu.exec.aggregate;

import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/**
 * Tells from the first rows of a grouping whether it will have nearly as many groups as rows. Then
 * one table would miss the processor's cache for every row, and it is quicker to divide the rows
 * first and group each part on its own, though all would fit in memory.
 */
final class Scatter {
  /** The groups that a table has when it is judged. */
  static final int SAMPLE = 8 * Batch.MAX_ROWS;

  /** With fewer groups, a table stays in the cache. */
  private static final int MANY_GROUPS = 200_000;

  private static final int ROWS_PER_GROUP = 4;

  /** Keys that lie this close together need no hash table. */
  private static final int DENSE = 64;

  private Scatter() {}

  /**
   * Whether dividing pays.
   *
   * @param rows how many gave the table its groups, from pieces up to the given one
   * @param keys those of the latest batch
   */
  static boolean pays(TableScan input, int piece, long rows, int groups, Batch keys) {
    long leastRows = rows * input.pieceCount() / (piece + 1);
    // Among n keys that are drawn from d, about n * n / 2d repeat an earlier one.
    long distinct = rows * rows / (2 * (rows - groups) + 1);
    return Math.min(leastRows, distinct) >= MANY_GROUPS
        && Math.max(leastRows, input.rowEstimate()) / ROWS_PER_GROUP <= distinct
        && !areDense(keys, leastRows);
  }

  private static boolean areDense(Batch keys, long rows) {
    if (keys.width() > 1 || !(keys.column(0) instanceof LongVector numbers)) {
      return false;
    }
    long[] values = numbers.values();
    LongSummaryStatistics range = IntStream.range(0, keys.rowCount())
        .map(keys::position)
        .filter(position -> !numbers.isNull(position))
        .mapToLong(position -> values[position])
        .summaryStatistics();
    return (double) range.getMax() - range.getMin()
        < Math.max(rows, (long) DENSE * keys.rowCount());
  }
}
