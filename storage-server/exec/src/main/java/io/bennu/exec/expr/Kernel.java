package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Computes an expression for the rows of a batch. It has buffers, so it serves one thread. */
public interface Kernel {
  /**
   * The values at the rows' own positions; other positions hold anything. They are valid until the
   * next call, and no longer than the batch.
   *
   * @param rows at least one
   */
  Vector evaluate(Batch rows);

  /** A compiled expression. Any thread may use it. */
  interface Factory {
    /** Evaluates nothing yet, so it cannot fail. */
    Kernel bind(Bindings bindings);
  }

  static Factory compile(Expr expr) {
    if (expr instanceof Expr.Field field) {
      return field(field.index());
    }
    return Exprs.isConstant(expr) ? ConstantKernel.compile(expr) : Kernels.compile(expr);
  }

  static Factory field(int index) {
    Kernel column = rows -> rows.column(index);
    return bindings -> column;
  }

  /** Binds each of the factories. */
  static Kernel[] bindAll(List<Factory> factories, Bindings bindings) {
    Kernel[] kernels = new Kernel[factories.size()];
    Arrays.setAll(kernels, i -> factories.get(i).bind(bindings));
    return kernels;
  }
}
