package io.bennu.engine.block;

import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one block: those listed in {@code numbers[from .. from + count)}, or without a list
 * those numbered from {@code from} on.
 *
 * @param changes the block's changes that are in memory only
 */
@SuppressWarnings("ArrayRecordComponent") // A view, never compared.
public record Rows(Block block, ChangeList changes, int @Nullable [] numbers, int from, int count) {
  private static final int NEAR = 15;

  public static Rows all(Block block, ChangeList changes) {
    return new Rows(block, changes, null, 0, block.rowCount());
  }

  /** The block's number for the row at an index of this set. */
  public int row(int index) {
    return numbers == null ? from + index : numbers[from + index];
  }

  /** The least of the rows' numbers. There must be a row. */
  int first() {
    return numbers == null
        ? from
        : Arrays.stream(numbers, from, from + count).min().orElseThrow();
  }

  int last() {
    return numbers == null
        ? from + count - 1
        : Arrays.stream(numbers, from, from + count).max().orElseThrow();
  }

  /** The block's keys, of which only those of these rows need be right. There must be a row. */
  public BytesVector keys() {
    return numbers == null && block instanceof Group group
        ? group.keys(from, from + count)
        : block.keys();
  }

  /** Whether some row of the block has a change since its stored state. */
  public boolean isChanged() {
    return changes.count() > 0 || block.hasPatch();
  }

  /** Whether a read may see changes to the block's stored states. It does not open the patch. */
  private boolean isChangedFor(Visibility read) {
    return changes.seenBy(read).count() > 0 || block.hasPatch();
  }

  /** The same for one column, of the rows that exist for the read. */
  boolean isChangedFor(int columnId, Visibility read) {
    ChangeSummary patch = block.patches().summary();
    int effects = Change.effectOn(columnId) | Change.DELETES;
    // A row that comes back, from a delete or from its expiry, has lost all of its cells.
    return isChangedFor(read)
        && (changes.summary().mayHave(effects)
            || patch.mayHave(effects)
            || !block.allLive()
            || !block.isVisible(read)
            || read.lifetimes().areSet());
  }

  /** True only if a read finds no row in the block: all are too late for it, or have expired. */
  public boolean isEmptyFor(Visibility read) {
    return !isChangedFor(read)
        && (block.minTimestamp() > read.upTo()
            || (block.isVisible(read) && read.hasExpired(block.maxTimestamp(), block.maxCommit())));
  }

  /** Whether these are more than half of the block's rows. */
  boolean isMost() {
    return 2 * count > block.rowCount();
  }

  /** Whether these are all of the block's rows, in its order. */
  boolean isWhole() {
    return numbers == null && count == block.rowCount();
  }

  /** The rows at the indexes from {@code start} to {@code end}, exclusive. */
  public Rows slice(int start, int end) {
    return new Rows(block, changes, numbers, from + start, end - start);
  }

  /** Other rows of the same block. */
  public Rows with(int[] rowNumbers, int rowCount) {
    return new Rows(block, changes, rowNumbers, 0, rowCount);
  }

  /**
   * In rows sorted by key, the first index from {@code start} on whose key is not below the bound.
   */
  public int search(Key bound, int start) {
    if (bound.isMax()) {
      return count;
    } else if (numbers == null && block instanceof Group group) {
      return group.search(bound, from + start, from + count) - from;
    }
    return KeySearch.lowerBound(
        block.keys(), numbers, from, start, count, bound.bytes(), 0, bound.bytes().length);
  }

  /** The same, and quicker if the index is within a few of {@code start}. */
  public int searchNear(Key bound, int start) {
    int near = Math.min(count, start + NEAR);
    int index = slice(0, near).search(bound, start);
    return index < near ? index : search(bound, near);
  }
}
