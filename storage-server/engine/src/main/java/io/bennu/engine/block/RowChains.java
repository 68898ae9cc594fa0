package io.bennu.engine.block;

import static io.bennu.engine.block.ChangeList.NONE;

import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Links the numbered changes of each row, newest first. One thread adds while others read.
 *
 * <p>Each change also has a <em>jump</em> over a stretch of its row's chain, with the
 * {@link Change#effects} of that stretch. The stretches have the lengths of a skew-binary list, so
 * the last change to a column is found in a logarithmic number of steps.
 */
final class RowChains {
  private static final int EFFECTS = (1 << Change.EFFECT_BITS) - 1;

  private static final long[] NO_ROWS = {};

  /** Every row gets a slot of its own if that takes at most this many times the slots. */
  private static final int DENSE_FACTOR = 4;

  /** A row's last change plus one; 0 if free. Fences order it with what the change has. */
  private final int[] heads;

  /** Whether every row has a slot of its own. */
  private final boolean dense;

  private final int[] links;

  /** Of each change, unless {@link #dense}. */
  private final int[] rows;

  /** The change before the stretch (high half), the stretch's rank, and its effects. */
  private final long[] jumps;

  private final long[] changedRows;

  /** Likewise those that have had a delete. It is empty until there is one. */
  private long[] deletedRows = NO_ROWS;

  RowChains(int capacity, int rowLimit) {
    this(new int[capacity], new long[capacity], new long[wordsFor(rowLimit)]);
  }

  private RowChains(int[] links, long[] jumps, long[] changedRows) {
    this.links = links;
    this.jumps = jumps;
    this.changedRows = changedRows;
    int sparseSlots = Integer.highestOneBit(links.length + links.length / 3 + 1) * 2;
    this.dense = rowLimit() <= (long) DENSE_FACTOR * sparseSlots;
    this.heads = new int[dense ? rowLimit() : sparseSlots];
    this.rows = new int[dense ? 0 : links.length];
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
    if (deletedRows.length > 0) {
      larger.deletedRows = Arrays.copyOf(deletedRows, larger.changedRows.length);
    }
    if (dense && larger.dense) {
      System.arraycopy(heads, 0, larger.heads, 0, heads.length);
      return larger;
    }
    for (int slot = 0; slot < heads.length; slot++) {
      if (heads[slot] != 0) {
        int row = dense ? slot : rows[heads[slot] - 1];
        larger.setHead(larger.slotOf(row), row, heads[slot] - 1);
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
    int mask = heads.length - 1;
    int slot = (row * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
    for (int head; (head = headAt(slot)) != NONE && rows[head] != row; ) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int headAt(int slot) {
    int head = heads[slot] - 1;
    VarHandle.acquireFence();
    return head;
  }

  private void setHead(int slot, int row, int index) {
    if (!dense) {
      rows[index] = row;
    }
    VarHandle.releaseFence();
    heads[slot] = index + 1;
  }

  void add(int index, int row, int effects) {
    int slot = slotOf(row);
    int previous = heads[slot] - 1;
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
    if ((effects & Change.DELETES) != 0) {
      deletedRows = deletedRows.length == 0 ? new long[changedRows.length] : deletedRows;
      deletedRows[row / Long.SIZE] |= 1L << row;
    }
    setHead(slot, row, index);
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

  long deletedRows(int word) {
    long[] words = deletedRows;
    return word < words.length ? words[word] : 0;
  }

  /** The row must be below {@link #rowLimit}. */
  int last(int row) {
    int head = headAt(slotOf(row));
    // Another row may have taken a slot that was free a moment ago.
    return dense || head == NONE || rows[head] == row ? head : NONE;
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
    return 96L + 12L * links.length + 4L * (heads.length + rows.length) + 16L * changedRows.length;
  }
}
