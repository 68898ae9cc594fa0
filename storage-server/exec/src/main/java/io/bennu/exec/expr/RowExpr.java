package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.vector.Batch;
import org.jspecify.annotations.Nullable;

/** An expression compiled to work on boxed values, one row at a time. Any thread may use it. */
public interface RowExpr {
  /** The canonical value at a position of the batch. */
  @Nullable
  Object evaluate(Bindings bindings, Batch rows, int position);

  /** The value of an expression that reads no field. */
  default @Nullable Object evaluate(Bindings bindings) {
    return evaluate(bindings, RowCompiler.NO_COLUMNS, 0);
  }

  static RowExpr of(Expr expr) {
    RowExpr compiled = expr.accept(RowCompiler.INSTANCE);
    boolean costly = !expr.operands().isEmpty() || expr.type().isArray();
    return costly && Exprs.isConstant(expr) ? RowCompiler.oncePerRun(compiled) : compiled;
  }

  /** For a direct operand of a comparison, IN or LIKE, where a parameter is taken as given. */
  static RowExpr comparand(Expr expr) {
    if (!(expr instanceof Expr.Parameter parameter)) {
      return of(expr);
    }
    RowExpr given = (bindings, rows, position) -> {
      Object value = bindings.parameter(parameter.index());
      return value == null ? null : Comparisons.inFamily(parameter.type(), value);
    };
    return parameter.type().isArray() ? RowCompiler.oncePerRun(given) : given;
  }
}
