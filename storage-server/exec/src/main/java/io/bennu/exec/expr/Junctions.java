package io.bennu.exec.expr;

import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;

/** Conditions made of others. No part fails for a row that earlier parts have decided. */
final class Junctions {
  private Junctions() {}

  /** The rows that every part selects. */
  static final class All implements Condition {
    private final Condition[] parts;

    All(Condition[] parts) {
      this.parts = parts;
    }

    @Override
    public int select(Batch rows, int[] out) {
      Batch left = rows;
      for (int i = 0; i < parts.length && left.rowCount() > 0; i++) {
        left = parts[i].filter(left, out);
      }
      return left.rowCount();
    }
  }

  /** The rows that some part selects. */
  static final class Any implements Condition {
    private final Condition[] parts;
    private final boolean[] plain;
    private int[] selected = Buffers.NO_INTS;
    private int[] undecided = Buffers.NO_INTS;
    private boolean[] matched = Buffers.NO_FLAGS;

    /** A plain part is quick and fails for no row, so it may also see rows that are decided. */
    Any(Condition[] parts, boolean[] plain) {
      this.parts = parts;
      this.plain = plain;
    }

    @Override
    public int select(Batch rows, int[] out) {
      selected = Buffers.fit(selected, rows.rowCount());
      undecided = Buffers.fit(undecided, rows.rowCount());
      matched = Buffers.fit(matched, rows.size());
      Arrays.fill(matched, 0, rows.size(), false);
      Batch left = rows;
      int matches = 0;
      for (int i = 0; i < parts.length; i++) {
        if (matches > 0 && (!plain[i] || rows.isGuarded() || 2 * matches > left.rowCount())) {
          left = rows.select(undecided, Batches.flagged(left, matched, false, undecided));
          matches = 0;
        }
        int count = left.rowCount() == 0 ? 0 : parts[i].select(left, selected);
        if (count == left.rowCount()) {
          return rows.rowCount();
        }
        for (int row = 0; row < count; row++) {
          matched[selected[row]] = true;
        }
        matches += count;
      }
      return left.rowCount() == rows.rowCount() && matches == 0
          ? 0
          : Batches.flagged(rows, matched, true, out);
    }
  }

  /** The rows that a condition does not select, those where it is NULL too. */
  static final class Others implements Condition {
    private final Condition unwanted;
    private int[] selected = Buffers.NO_INTS;

    Others(Condition unwanted) {
      this.unwanted = unwanted;
    }

    @Override
    public int select(Batch rows, int[] out) {
      selected = Buffers.fit(selected, rows.rowCount());
      return Batches.without(rows, unwanted.filter(rows, selected), out).rowCount();
    }
  }
}
