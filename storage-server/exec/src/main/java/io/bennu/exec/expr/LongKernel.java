package io.bennu.exec.expr;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import org.jspecify.annotations.Nullable;

/** Computes a long from two others, for the rows where neither is NULL. */
final class LongKernel implements Kernel {
  /** Fills in the result at each position, or throws {@link ArithmeticException}. */
  interface Loop {
    void run(long[] left, long[] right, int[] positions, int count, long[] result);
  }

  private final Kernel lefts;
  private final @Nullable Kernel rights;
  private final Loop loop;
  private long[] values = Buffers.NO_LONGS;
  private boolean[] eitherNull = Buffers.NO_FLAGS;
  private int[] present = Buffers.NO_INTS;

  private LongKernel(Kernel lefts, @Nullable Kernel rights, Loop loop) {
    this.lefts = lefts;
    this.rights = rights;
    this.loop = loop;
  }

  static Kernel.Factory of(Kernel.Factory left, Kernel.Factory right, Loop loop) {
    return bindings -> new LongKernel(left.bind(bindings), right.bind(bindings), loop);
  }

  /** The loop gets the one operand as both of its inputs. */
  static Kernel.Factory of(Kernel.Factory operand, Loop loop) {
    return bindings -> new LongKernel(operand.bind(bindings), null, loop);
  }

  @Override
  public Vector evaluate(Batch rows) {
    LongVector left = (LongVector) lefts.evaluate(rows);
    LongVector right = rights == null ? left : (LongVector) rights.evaluate(rows);
    boolean[] nulls = nulls(left.nulls(), rights == null ? null : right.nulls(), rows);
    int[] positions = Batches.positions(rows);
    int count = rows.rowCount();
    if (nulls != null) {
      present = Buffers.fit(present, count);
      positions = present;
      count = Batches.flagged(rows, nulls, false, present);
    }
    values = Buffers.fit(values, rows.size());
    loop.run(left.values(), right.values(), positions, count, values);
    return new LongVector(values, nulls);
  }

  private boolean @Nullable [] nulls(
      boolean @Nullable [] left, boolean @Nullable [] right, Batch rows) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    eitherNull = Buffers.fit(eitherNull, rows.size());
    for (int position = 0; position < rows.size(); position++) {
      eitherNull[position] = left[position] || right[position];
    }
    return eitherNull;
  }
}
