package io.bennu.engine.tablet;

import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.KeySort;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.Rows;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * The key order of a tablet's new rows, worked out only when scans have paid for it. Until then the
 * latest rows form an unsorted tail that each range scan looks through. Any thread may call it.
 */
public final class NewRowsOrder {
  /**
   * Looking at this many keys costs about as much as sorting one, or as moving 64 times as many.
   */
  private static final int SORT_COST = 8;

  private volatile int[] sorted = {};
  private final AtomicLong keysLookedAt = new AtomicLong();

  /**
   * The numbers of the first so many rows, in key order. The block's later rows are the tail. The
   * result may be longer than the block, if another thread has sorted a later state of it.
   */
  public int[] forRangeScan(NewRows block) {
    int[] known = sorted;
    long tail = (long) block.rowCount() - known.length;
    boolean due = tail > 0 && keysLookedAt.addAndGet(tail) > SORT_COST * tail + known.length / 64;
    return due ? sortAll(block) : known;
  }

  /** The same with no tail. */
  public synchronized int[] sortAll(NewRows block) {
    int[] known = sorted;
    if (known.length >= block.rowCount()) {
      return known;
    }
    BytesVector keys = block.keys();
    int[] tail = IntStream.range(known.length, block.rowCount()).toArray();
    KeySort.sort(keys, tail, tail.length);
    sorted = known.length == 0 ? tail : merge(block, known, tail);
    keysLookedAt.set(0);
    return sorted;
  }

  private static int[] merge(NewRows block, int[] known, int[] tail) {
    Rows knownRows = new Rows(block, ChangeList.EMPTY, known, 0, known.length);
    int[] merged = new int[known.length + tail.length];
    int taken = 0;
    for (int i = 0; i < tail.length; i++) {
      int before = knownRows.search(KeySearch.keyAt(block.keys(), tail[i]), taken);
      System.arraycopy(known, taken, merged, taken + i, before - taken);
      merged[before + i] = tail[i];
      taken = before;
    }
    System.arraycopy(known, taken, merged, taken + tail.length, known.length - taken);
    return merged;
  }
}
