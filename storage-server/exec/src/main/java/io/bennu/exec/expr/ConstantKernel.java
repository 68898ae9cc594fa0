package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Gather;
import org.jspecify.annotations.Nullable;

/** The same value in every row. */
final class ConstantKernel implements Kernel {
  private final DataType type;
  private final RowExpr constant;
  private final Bindings bindings;
  private final BufferSize buffer;
  private @Nullable Vector repeated;
  private int size;

  private ConstantKernel(DataType type, RowExpr constant, Bindings bindings) {
    this.type = type;
    this.constant = constant;
    this.bindings = bindings;
    this.buffer = new BufferSize(bindings);
  }

  static Kernel.Factory compile(Expr expr) {
    RowExpr constant = RowExpr.of(expr);
    return bindings -> new ConstantKernel(expr.type(), constant, bindings);
  }

  @Override
  public Vector evaluate(Batch rows) {
    if (repeated == null || size < rows.size()) {
      size = rows.size();
      repeated = Gather.repeat(type, constant.evaluate(bindings), size);
      if (repeated instanceof BytesVector value) {
        buffer.note(value.data().length, RowCompiler.NO_COLUMNS);
      }
    }
    return repeated;
  }
}
