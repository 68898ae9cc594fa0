package io.bennu.engine.block;

import static io.bennu.engine.block.ChangeList.NONE;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Links the numbered changes of each row, newest first. One thread adds while others read.
 *
 * <p>Each change also has a <em>jump</em> over a stretch of its row's chain, with the
 * {@link Change#effects} of that stretch. The stretches have the lengths of a skew-binary list, so
 * the last change to a column is found in a logarithmic number of steps.
 */
final class RowChains {
  private static final int EFFECTS = (1 << Change.EFFECT_BITS) - 1;

  /** A row (high half) and its last change plus one; 0 if free. */
  private final AtomicLongArray heads;

  /** Whether every row has a slot of its own. */
  private final boolean dense;

  private final int[] links;

  /** The change before the stretch (high half), the stretch's rank, and its effects. */
  private final long[] jumps;

  private final long[] changedRows;

  RowChains(int capacity, int rowLimit) {
    this(new int[capacity], new long[capacity], new long[wordsFor(rowLimit)]);
  }

  private RowChains(int[] links, long[] jumps, long[] changedRows) {
    this.links = links;
    this.jumps = jumps;
    this.changedRows = changedRows;
    int sparseSlots = Integer.highestOneBit(links.length + links.length / 3 + 1) * 2;
    this.dense = rowLimit() <= sparseSlots;
    this.heads = new AtomicLongArray(Math.min(rowLimit(), sparseSlots));
  }

  private static int wordsFor(int rowLimit) {
    return (rowLimit + Long.SIZE - 1) / Long.SIZE;
  }

  /** A copy with more room. */
  RowChains grown(int capacity, int rowLimit) {
    RowChains larger = new RowChains(
        Arrays.copyOf(links, capacity),
        Arrays.copyOf(jumps, capacity),
        Arrays.copyOf(changedRows, wordsFor(rowLimit)));
    for (int slot = 0; slot < heads.length(); slot++) {
      long head = heads.getPlain(slot);
      if (head != 0) {
        larger.heads.setPlain(larger.slotOf((int) (head >>> 32)), head);
      }
    }
    return larger;
  }

  /** Rows are numbered below this. */
  int rowLimit() {
    return changedRows.length * Long.SIZE;
  }

  /** The slot that has the row, or else the free one that it would take. */
  private int slotOf(int row) {
    if (dense) {
      return row;
    }
    int mask = heads.length() - 1;
    int slot = (row * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
    for (long head; (head = heads.getAcquire(slot)) != 0 && head >>> 32 != row; ) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  void add(int index, int row, int effects) {
    int slot = slotOf(row);
    int previous = (int) heads.getPlain(slot) - 1;
    links[index] = previous;
    long jump = (long) previous << 32 | effects;
    if (previous != NONE && target(jumps[previous]) != NONE) {
      long near = jumps[previous];
      long far = jumps[target(near)];
      if (rank(near) == rank(far)) {
        jump = (far + (1L << Change.EFFECT_BITS)) | (near & EFFECTS) | effects;
      }
    }
    jumps[index] = jump;
    changedRows[row / Long.SIZE] |= 1L << row;
    heads.setRelease(slot, (long) row << 32 | (index + 1));
  }

  private static int target(long jump) {
    return (int) (jump >> 32);
  }

  private static int rank(long jump) {
    return (int) jump >>> Change.EFFECT_BITS;
  }

  long changedRows(int word) {
    return word < changedRows.length ? changedRows[word] : 0;
  }

  /** The row must be below {@link #rowLimit}. */
  int last(int row) {
    long head = heads.getAcquire(slotOf(row));
    // Another row may have taken a slot that was free a moment ago.
    return head >>> 32 == row ? (int) head - 1 : NONE;
  }

  int previous(int index) {
    return links[index];
  }

  /** This change or an earlier one of its row, passing only such as have none of the effects. */
  int skipWithout(int index, int effects) {
    int at = index;
    while (at != NONE && (jumps[at] & effects) == 0) {
      at = target(jumps[at]);
    }
    return at;
  }

  long byteSize() {
    return 96L + 12L * links.length + 8L * heads.length() + 8L * changedRows.length;
  }
}
