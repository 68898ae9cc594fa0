package io.bennu.exec;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.Values;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.RowExpr;
import io.bennu.exec.spill.Workspace;
import org.jspecify.annotations.Nullable;

/** A compiled expression that reads no field. Any thread may use it. */
public final class Scalar {
  private static final Workspace WORKSPACE = Workspace.temporary();

  private final RowExpr compiled;

  private Scalar(RowExpr compiled) {
    this.compiled = compiled;
  }

  public static Scalar of(Expr expr) {
    if (!expr.scalar()) {
      throw new IllegalArgumentException("the expression reads a field: " + expr);
    }
    return new Scalar(RowExpr.of(expr));
  }

  /** The {@link Values canonical value}, or null for NULL. */
  public @Nullable Object evaluate(@Nullable Object[] parameters) {
    Bindings bindings = new Bindings(parameters, WORKSPACE, () -> false);
    try {
      return compiled.evaluate(bindings);
    } finally {
      bindings.close();
    }
  }
}
