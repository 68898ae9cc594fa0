package io.bennu.exec.expr;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import java.util.Arrays;

/** Computes any expression, row by row on boxed values. */
final class BoxedKernel implements Kernel {
  /** The most that the values of one batch may take: a share of the heap. */
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private final DataType type;
  private final RowExpr expr;
  private final Bindings bindings;
  private final VectorBuilder values;
  private final Gather spread = new Gather();
  private int[] rowAtPosition = Buffers.NO_INTS;

  private BoxedKernel(DataType type, RowExpr expr, Bindings bindings) {
    this.type = type;
    this.expr = expr;
    this.bindings = bindings;
    this.values = VectorBuilder.of(type, 1);
  }

  static Kernel.Factory compile(Expr expr) {
    RowExpr compiled = RowExpr.of(expr);
    return bindings -> new BoxedKernel(expr.type(), compiled, bindings);
  }

  @Override
  public Vector evaluate(Batch rows) {
    values.truncate(0);
    for (int row = 0; row < rows.rowCount(); row++) {
      values.appendValue(type, expr.evaluate(bindings, rows, rows.position(row)));
      if (values.byteSize() > MAX_BYTES) {
        throw SqlError.OUT_OF_MEMORY.with(
            "The values of an expression need more memory than there is. Compute shorter values.");
      }
    }
    if (rows.selection() == null && rows.rowCount() == rows.size()) {
      return values.vector();
    }
    rowAtPosition = Buffers.fit(rowAtPosition, rows.size());
    Arrays.fill(rowAtPosition, 0, rows.size(), 0);
    for (int row = 0; row < rows.rowCount(); row++) {
      rowAtPosition[rows.position(row)] = row;
    }
    return spread.pick(values.vector(), rowAtPosition, rows.size());
  }
}
