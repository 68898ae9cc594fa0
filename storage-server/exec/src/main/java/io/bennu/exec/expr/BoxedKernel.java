package io.bennu.exec.expr;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import java.util.Arrays;

/**
 * Computes any expression on boxed values: row by row, or once for each dictionary entry in use if
 * it depends on one column only.
 */
final class BoxedKernel implements Kernel {
  /** The most that the values of one batch may take: a share of the heap. */
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private static final int SEVERAL = -1;
  private static final int NONE = -2;
  private static final int NOT_YET = -1;

  private final DataType type;
  private final RowExpr expr;
  private final int onlyColumn;
  private final Bindings bindings;
  private final VectorBuilder values;
  private final Gather spread = new Gather();
  private int[] valueAtPosition = Buffers.NO_INTS;
  private int[] valueOfEntry = Buffers.NO_INTS;

  private BoxedKernel(DataType type, RowExpr expr, int onlyColumn, Bindings bindings) {
    this.type = type;
    this.expr = expr;
    this.onlyColumn = onlyColumn;
    this.bindings = bindings;
    this.values = VectorBuilder.of(type, 1);
  }

  static Kernel.Factory compile(Expr expr) {
    RowExpr compiled = RowExpr.of(expr);
    int onlyColumn = onlyColumn(expr, NONE);
    return bindings -> new BoxedKernel(expr.type(), compiled, onlyColumn, bindings);
  }

  private static int onlyColumn(Expr expr, int before) {
    if (expr instanceof Expr.Field field) {
      return before == NONE || before == field.index() ? field.index() : SEVERAL;
    }
    int found = expr instanceof Expr.External ? SEVERAL : before;
    for (Expr operand : expr.operands()) {
      found = onlyColumn(operand, found);
    }
    return found;
  }

  @Override
  public Vector evaluate(Batch rows) {
    values.truncate(0);
    if (onlyColumn >= 0
        && rows.column(onlyColumn) instanceof BytesVector column
        && column.codes() != null
        && column.entryCount() < rows.size()) {
      return byEntry(rows, column);
    }
    for (int row = 0; row < rows.rowCount(); row++) {
      compute(rows, rows.position(row));
    }
    if (rows.selection() == null && rows.rowCount() == rows.size()) {
      return values.vector();
    }
    clearPositions(rows);
    for (int row = 0; row < rows.rowCount(); row++) {
      valueAtPosition[rows.position(row)] = row;
    }
    return spread.pick(values.vector(), valueAtPosition, rows.size());
  }

  private Vector byEntry(Batch rows, BytesVector column) {
    int nullEntry = column.entryCount();
    valueOfEntry = Buffers.fit(valueOfEntry, nullEntry + 1);
    Arrays.fill(valueOfEntry, 0, nullEntry + 1, NOT_YET);
    clearPositions(rows);
    for (int row = 0; row < rows.rowCount(); row++) {
      int position = rows.position(row);
      int entry = column.isNull(position) ? nullEntry : column.entry(position);
      if (valueOfEntry[entry] == NOT_YET) {
        valueOfEntry[entry] = values.size();
        compute(rows, position);
      }
      valueAtPosition[position] = valueOfEntry[entry];
    }
    return spread.pick(values.vector(), valueAtPosition, rows.size());
  }

  private void clearPositions(Batch rows) {
    valueAtPosition = Buffers.fit(valueAtPosition, rows.size());
    Arrays.fill(valueAtPosition, 0, rows.size(), 0);
  }

  private void compute(Batch rows, int position) {
    values.appendValue(type, expr.evaluate(bindings, rows, position));
    if (values.byteSize() > MAX_BYTES) {
      throw SqlError.OUT_OF_MEMORY.with(
          "The values of an expression need more memory than there is. Compute shorter values.");
    }
  }
}
