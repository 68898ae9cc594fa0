package io.bennu.exec.aggregate;

import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.sort.RowOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The values of a frame in order, as it moves over some rows. Each row has a slot by its place in
 * the order of all rows, and a Fenwick tree counts the slots in use, which finds any rank quickly.
 */
final class MovingFrame implements Ordered.Ranked {
  private final int[] slotOfRow;
  private final int[] rowOfSlot;

  /** By slot, how many of its rows are in the frame. Only distinct values share slots. */
  private final int[] uses;

  private final int[] tree;
  private int size;

  /** The start and the end of each span. */
  private int[] bounds = Buffers.NO_INTS;

  /** The rows whose slots the last move put to use, and whether it freed any slot. */
  private final int[] entered;

  private int enteredCount;
  private boolean lostAny;

  /** Equal rows go by their position, and with {@code distinct} they count once. */
  MovingFrame(Batch rows, List<Plan.SortKey> keys, boolean tiesDescend, boolean distinct) {
    int count = rows.size();
    long[] places = new long[count];
    Arrays.setAll(places, row -> row);
    Vector place = new LongVector(places, null);
    List<Plan.SortKey> all = new ArrayList<>(keys);
    all.add(new Plan.SortKey(rows.width(), tiesDescend, true));
    rowOfSlot = new RowOrder(all)
        .sort(Batch.lazy(rows.width() + 1, count, i -> i < rows.width() ? rows.column(i) : place));
    RowOrder equal = distinct ? new RowOrder(keys) : null;
    slotOfRow = new int[count];
    for (int slot = 0; slot < count; slot++) {
      int row = rowOfSlot[slot];
      boolean repeat =
          equal != null && slot > 0 && equal.compare(rows, rowOfSlot[slot - 1], rows, row) == 0;
      slotOfRow[row] = repeat ? slotOfRow[rowOfSlot[slot - 1]] : slot;
    }
    uses = new int[count];
    tree = new int[count + 1];
    entered = new int[count];
  }

  /** Moves to a row's frame, and returns whether every value of the one before is still in it. */
  boolean moveTo(Frames frames, int row) {
    bounds = Buffers.fit(bounds, 2 * frames.spans());
    enteredCount = 0;
    lostAny = false;
    for (int span = 0; span < frames.spans(); span++) {
      change(
          frames.start(span, row),
          frames.end(span, row),
          bounds[2 * span],
          bounds[2 * span + 1],
          1);
    }
    for (int span = 0; span < frames.spans(); span++) {
      int start = frames.start(span, row);
      int end = frames.end(span, row);
      change(bounds[2 * span], bounds[2 * span + 1], start, end, -1);
      bounds[2 * span] = start;
      bounds[2 * span + 1] = end;
    }
    return !lostAny;
  }

  /** Adds or removes the rows of one span that are not in another. */
  private void change(int from, int to, int otherFrom, int otherTo, int step) {
    for (int row = from; row < Math.min(to, otherFrom); row++) {
      change(row, step);
    }
    for (int row = Math.max(from, otherTo); row < to; row++) {
      change(row, step);
    }
  }

  private void change(int row, int step) {
    int slot = slotOfRow[row];
    uses[slot] += step;
    if (uses[slot] == Math.max(step, 0)) {
      size += step;
      for (int node = slot + 1; node < tree.length; node += node & -node) {
        tree[node] += step;
      }
      if (step > 0) {
        entered[enteredCount++] = row;
      } else {
        lostAny = true;
      }
    }
  }

  /** Lists a row for each value that the last move brought in, and returns their number. */
  int entered(int[] out) {
    System.arraycopy(entered, 0, out, 0, enteredCount);
    return enteredCount;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int position(int rank) {
    int slot = 0;
    int remaining = rank;
    for (int step = Integer.highestOneBit(uses.length); step > 0; step /= 2) {
      if (slot + step < tree.length && tree[slot + step] <= remaining) {
        slot += step;
        remaining -= tree[slot];
      }
    }
    return rowOfSlot[slot];
  }
}
