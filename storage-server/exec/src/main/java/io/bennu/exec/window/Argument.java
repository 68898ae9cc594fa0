package io.bennu.exec.window;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.run.Run;

/** An expression that a window call reads in every row. Immutable. */
final class Argument {
  private final Kernel.Factory kernel;
  private final DataType type;

  Argument(Expr expr, DataType type) {
    this.kernel = Kernel.compile(Exprs.cast(expr, type));
    this.type = type;
  }

  Kernel bind(Run run) {
    return kernel.bind(run.bindings());
  }

  Vector values(Partitions partitions) {
    VectorBuilder values = VectorBuilder.of(type, partitions.size());
    appendTo(values, partitions);
    return values.vector();
  }

  void appendTo(VectorBuilder values, Partitions partitions) {
    Kernel bound = bind(partitions.run());
    for (int from = 0; from < partitions.size(); from += Batch.MAX_ROWS) {
      partitions.run().checkCancelled();
      int to = Math.min(partitions.size(), from + Batch.MAX_ROWS);
      values.append(bound.evaluate(Gather.range(partitions.rows(), from, to)), null, to - from);
    }
  }
}
