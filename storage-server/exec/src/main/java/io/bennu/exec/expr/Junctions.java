package io.bennu.exec.expr;

import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;

/** Conditions made of others. Each part sees only the rows that earlier parts left undecided. */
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
    private int[] selected = Buffers.NO_INTS;
    private int[] undecided = Buffers.NO_INTS;

    Any(Condition[] parts) {
      this.parts = parts;
    }

    @Override
    public int select(Batch rows, int[] out) {
      selected = Buffers.fit(selected, rows.rowCount());
      undecided = Buffers.fit(undecided, rows.rowCount());
      Batch left = rows;
      for (Condition part : parts) {
        Batch found = part.filter(left, selected);
        if (found.rowCount() == left.rowCount()) {
          return rows.rowCount();
        }
        left = Batches.without(left, found, undecided);
      }
      return left.rowCount() == rows.rowCount()
          ? 0
          : Batches.without(rows, left, out).rowCount();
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
