package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a batch where a condition is true. It has buffers, so it serves one thread. */
public interface Condition {
  /**
   * Lists the positions of the matching rows in their order, and returns their number. If that is
   * every row, the list may be left unwritten.
   *
   * @param rows at least one
   * @param out has room for every row; it may be the batch's own selection
   */
  int select(Batch rows, int[] out);

  /** The matching rows, which may be none. */
  default Batch filter(Batch rows, int[] out) {
    return Batches.keep(rows, out, select(rows, out));
  }

  /** A compiled condition. Any thread may use it. */
  interface Factory {
    /** Evaluates constants, which may fail: call it only when there is a row to test. */
    Condition bind(Bindings bindings);

    /** A condition that binds itself at its first row. */
    default Condition bindLazily(Bindings bindings) {
      return new Condition() {
        private @Nullable Condition bound;

        @Override
        public int select(Batch rows, int[] out) {
          if (bound == null) {
            bound = bind(bindings);
          }
          return bound.select(rows, out);
        }
      };
    }
  }

  static Factory compile(Expr condition) {
    return Conditions.where(condition, true);
  }
}
