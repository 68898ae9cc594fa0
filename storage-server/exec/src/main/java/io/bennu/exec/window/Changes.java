package io.bennu.exec.window;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Vectors;

/** Finds where sorted rows change. */
final class Changes {
  private Changes() {}

  /** Flags each row but the first that differs from the one before it in any of some columns. */
  static void flag(Batch rows, int fromColumn, int toColumn, boolean[] changed) {
    int count = rows.rowCount();
    for (int column = fromColumn; column < toColumn; column++) {
      Vector values = rows.column(column);
      if (values instanceof LongVector longs
          && values.nulls() == null
          && rows.selection() == null) {
        long[] numbers = longs.values();
        for (int row = 1; row < count; row++) {
          changed[row] |= numbers[row] != numbers[row - 1];
        }
      } else {
        for (int row = 1; row < count; row++) {
          changed[row] = changed[row]
              || !Vectors.same(values, rows.position(row - 1), values, rows.position(row));
        }
      }
    }
  }

  /** Whether two rows are equal in some columns. */
  static boolean same(Batch rows, int row, Batch others, int other, int fromColumn, int toColumn) {
    for (int column = fromColumn; column < toColumn; column++) {
      if (!Vectors.same(
          rows.column(column), rows.position(row), others.column(column), others.position(other))) {
        return false;
      }
    }
    return true;
  }
}
