package io.bennu.exec.aggregate;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * For each of some rows, the rows that a window call sees: one span, or up to three if some in the
 * middle are excluded. The spans ascend, and any may be empty.
 *
 * @param bounds two arrays for each span, by row: its start, and the row after its end
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Frames(int[][] bounds) {
  public int spans() {
    return bounds.length / 2;
  }

  public int start(int span, int row) {
    return bounds[2 * span][row];
  }

  public int end(int span, int row) {
    return bounds[2 * span + 1][row];
  }

  /** The same frames among only some rows, given how many of those lie before each row. */
  public Frames among(IntUnaryOperator before) {
    int[][] moved = new int[bounds.length][bounds[0].length];
    for (int bound = 0; bound < bounds.length; bound++) {
      for (int row = 0; row < moved[bound].length; row++) {
        moved[bound][row] = before.applyAsInt(bounds[bound][row]);
      }
    }
    return new Frames(moved);
  }

  /** The frames of only the first {@code count} of these rows. */
  Frames of(int[] rows, int count) {
    int[][] picked = new int[bounds.length][count];
    for (int bound = 0; bound < bounds.length; bound++) {
      for (int i = 0; i < count; i++) {
        picked[bound][i] = bounds[bound][rows[i]];
      }
    }
    return new Frames(picked);
  }

  Frames slice(int from, int to) {
    return new Frames(
        Stream.of(bounds).map(bound -> Arrays.copyOfRange(bound, from, to)).toArray(int[][]::new));
  }

  int count() {
    return bounds[0].length;
  }

  boolean same(int row, int other) {
    for (int[] bound : bounds) {
      if (bound[row] != bound[other]) {
        return false;
      }
    }
    return true;
  }
}
