package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tries a quick kernel, which throws {@link ArithmeticException} for a batch that it cannot do. A
 * sure one then finds either the answer or the error to report.
 */
final class Fallback implements Kernel {
  /** The quick kernel is left out for more and more batches while it fails, up to so many. */
  private static final int LONGEST_REST = 63;

  private final Kernel quick;
  private final Supplier<Kernel> makeSure;
  private @Nullable Kernel sure;
  private int resting;
  private int nextRest;

  Fallback(Kernel quick, Supplier<Kernel> makeSure) {
    this.quick = quick;
    this.makeSure = makeSure;
  }

  static Kernel.Factory of(Kernel.Factory quick, Supplier<Kernel.Factory> sure) {
    return bindings -> new Fallback(quick.bind(bindings), () -> sure.get().bind(bindings));
  }

  static Kernel.Factory toBoxed(Kernel.Factory quick, Expr expr) {
    return of(quick, () -> BoxedKernel.compile(expr));
  }

  @Override
  public Vector evaluate(Batch rows) {
    if (resting > 0) {
      resting--;
    } else {
      try {
        Vector values = quick.evaluate(rows);
        nextRest = 0;
        return values;
      } catch (ArithmeticException e) {
        resting = nextRest;
        nextRest = Math.min(LONGEST_REST, 2 * nextRest + 1);
      }
    }
    if (sure == null) {
      sure = makeSure.get();
    }
    return sure.evaluate(rows);
  }
}
