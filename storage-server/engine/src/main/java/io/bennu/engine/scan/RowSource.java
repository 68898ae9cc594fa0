package io.bennu.engine.scan;

import io.bennu.engine.block.Rows;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Sets of rows, one after another. Where order matters, each set is in ascending key order. */
public interface RowSource {
  /** Returns at least one row, or null at the end. */
  @Nullable
  Rows next();

  /** The sets at the indexes up to {@code count}, or down from it, without the null ones. */
  static RowSource of(int count, boolean reverse, IntFunction<@Nullable Rows> sets) {
    return new RowSource() {
      private int taken;

      @Override
      public @Nullable Rows next() {
        while (taken < count) {
          Rows rows = sets.apply(reverse ? count - ++taken : taken++);
          if (rows != null && rows.count() > 0) {
            return rows;
          }
        }
        return null;
      }
    };
  }

  static RowSource of(@Nullable Rows rows) {
    return of(1, false, index -> rows);
  }
}
