package io.bennu.exec.batch;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.expr.Kernel;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Narrows batches to some of their rows, without touching their values. */
public final class Batches {
  /** Batches are cut at about this many bytes, though one row may be larger. */
  public static final int MAX_BYTES = 1 << 20;

  private static final int[] IN_ORDER = IntStream.range(0, Batch.MAX_ROWS).toArray();

  private Batches() {}

  /** The numbers from 0 up to {@link Batch#MAX_ROWS}, to read only. */
  public static int[] inOrder() {
    return IN_ORDER;
  }

  /** The numbers from 0 up to any count, in a new array. */
  public static int[] upTo(int count) {
    int[] numbers = new int[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = i;
    }
    return numbers;
  }

  /** The position of each row, to read only. The array may be longer than the row count. */
  public static int[] positions(Batch rows) {
    int[] selection = rows.selection();
    return selection == null ? IN_ORDER : selection;
  }

  /** Writes each row's number at its position, and 0 at the other positions. */
  public static void rowAtEachPosition(Batch rows, int[] out) {
    Arrays.fill(out, 0, rows.size(), 0);
    int[] positions = positions(rows);
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      out[positions[row]] = row;
    }
  }

  /**
   * Writes {@code map[codes[p]]} at each of some positions p. The result is negative if any of
   * those is.
   */
  public static int translate(int[] codes, int[] map, int[] positions, int count, int[] out) {
    int signs = 0;
    if (positions == IN_ORDER) {
      for (int position = 0; position < count; position++) {
        int mapped = map[codes[position]];
        out[position] = mapped;
        signs |= mapped;
      }
      return signs;
    }
    for (int row = 0; row < count; row++) {
      int mapped = map[codes[positions[row]]];
      out[positions[row]] = mapped;
      signs |= mapped;
    }
    return signs;
  }

  /** The batch itself if every row was kept, and else the first {@code count} of {@code kept}. */
  public static Batch keep(Batch rows, int[] kept, int count) {
    return count == rows.rowCount() ? rows : rows.select(kept, count);
  }

  /** The rows from {@code from} up to {@code to}. */
  public static Batch slice(Batch rows, int from, int to) {
    if (from > 0) {
      return rows.select(Arrays.copyOfRange(positions(rows), from, to), to - from);
    }
    return to == rows.rowCount() ? rows : rows.select(rows.selection(), to);
  }

  /** Removes some of the rows. {@code out} may be the selection of either batch. */
  public static Batch without(Batch rows, Batch removed, int[] out) {
    int removedCount = removed.rowCount();
    if (removedCount == 0) {
      return rows;
    }
    boolean[] isRemoved = new boolean[rows.size()];
    int[] unwanted = positions(removed);
    for (int row = 0; row < removedCount; row++) {
      isRemoved[unwanted[row]] = true;
    }
    return rows.select(out, flagged(rows, isRemoved, false, out));
  }

  /** Removes the rows where the vector is NULL. {@code out} may be the batch's own selection. */
  public static Batch withoutNulls(Batch rows, Vector vector, int[] out) {
    boolean[] nulls = vector.nulls();
    return nulls == null ? rows : keep(rows, out, flagged(rows, nulls, false, out));
  }

  /** Lists the rows whose flag, by position, is as wanted, and returns their number. */
  public static int flagged(Batch rows, boolean[] flags, boolean wanted, int[] out) {
    int[] positions = positions(rows);
    int unwanted = wanted ? 0 : 1;
    int kept = 0;
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      int position = positions[row];
      out[kept] = position;
      kept += (flags[position] ? 1 : 0) ^ unwanted;
    }
    return kept;
  }

  /** Lists the rows whose id, by position, is at least 0, or else those where it is negative. */
  public static int numbered(Batch rows, int[] ids, boolean wanted, int[] out) {
    int[] positions = positions(rows);
    int flip = wanted ? 1 : 0;
    int kept = 0;
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      int position = positions[row];
      out[kept] = position;
      kept += (ids[position] >>> 31) ^ flip;
    }
    return kept;
  }

  /** A column for each kernel, computed for the same rows when asked for. */
  public static Batch computed(Batch rows, Kernel[] kernels) {
    return withColumns(rows, kernels.length, column -> kernels[column].evaluate(rows));
  }

  /** Other columns for the same rows, loaded when asked for. */
  public static Batch withColumns(Batch rows, int width, IntFunction<Vector> columns) {
    return Batch.lazy(width, rows.size(), columns).select(rows.selection(), rows.rowCount());
  }
}
