package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;

/** Computes any expression on boxed values, row by row. */
final class BoxedKernel {
  private BoxedKernel() {}

  static Kernel.Factory compile(Expr expr) {
    RowExpr compiled = RowExpr.of(expr);
    return bindings -> {
      RowResults results = new RowResults(expr.type(), bindings);
      return rows -> results.ofBoxed(rows, compiled, bindings);
    };
  }
}
