package io.bennu.exec.sort;

import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The best ranks that one thread of a top-n has seen. Once it has enough, the worst of them is a
 * cutoff for every thread, and rows are dropped by their first key alone.
 */
final class TopRanks {
  /** A larger top-n is a whole sort, and so is one that takes more than a part of its input. */
  private static final int MAX_LIMIT = 1 << 20;

  private static final int ROWS_PER_KEPT = 16;

  private final RowOrder order;
  private final int limit;
  private final AtomicLong cutoff;

  /** A heap with the worst rank first, from index 1. */
  private long[] heap = new long[2];

  private int size;
  private int[] selection = Buffers.NO_INTS;

  TopRanks(RowOrder order, int limit, AtomicLong cutoff) {
    this.order = order;
    this.limit = limit;
    this.cutoff = cutoff;
  }

  /** An input of one piece may be of any length. */
  static boolean pays(long limit, TableScan input) {
    return limit <= MAX_LIMIT
        && (limit <= Batch.MAX_ROWS
            || input.pieceCount() <= 1
            || limit <= input.rowEstimate() / ROWS_PER_KEPT);
  }

  long byteSize() {
    return (long) Long.BYTES * heap.length;
  }

  /**
   * The rows that may be among the first, which may be none.
   *
   * @param best if given, {@code limit} earlier rows in order, whose last a row must beat
   */
  Batch candidates(Batch rows, @Nullable Batch best) {
    selection = Buffers.fit(selection, rows.rowCount());
    int count = order.upTo(cutoff.get(), rows, selection);
    if (count == 0) {
      return rows.select(selection, 0);
    }
    // Rows in key order often improve steadily. From their better end, few enter the heap.
    Vector first = rows.column(order.firstKey().field());
    boolean backwards = order.rank(first, selection[count - 1]) < order.rank(first, selection[0]);
    for (int i = 0; i < count; i++) {
      offer(order.rank(first, selection[backwards ? count - 1 - i : i]));
    }
    if (size == limit) {
      count = order.upTo(
          cutoff.accumulateAndGet(heap[1], Math::min), rows.select(selection, count), selection);
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (best == null || order.compare(rows, selection[i], best, limit - 1) < 0) {
        selection[kept++] = selection[i];
      }
    }
    return rows.select(selection, kept);
  }

  private void offer(long rank) {
    int at;
    if (size < limit) {
      at = ++size;
      if (at == heap.length) {
        heap = Arrays.copyOf(heap, 2 * at);
      }
      for (; at > 1 && heap[at / 2] < rank; at /= 2) {
        heap[at] = heap[at / 2];
      }
    } else if (rank < heap[1]) {
      at = 1;
      for (int child = worseChild(at);
          child <= size && heap[child] > rank;
          child = worseChild(at)) {
        heap[at] = heap[child];
        at = child;
      }
    } else {
      return;
    }
    heap[at] = rank;
  }

  private int worseChild(int parent) {
    int left = 2 * parent;
    return left < size && heap[left + 1] > heap[left] ? left + 1 : left;
  }
}
