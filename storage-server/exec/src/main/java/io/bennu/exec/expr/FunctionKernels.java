package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.functions.Call;
import io.bennu.functions.Library;
import io.bennu.functions.Substrings;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Chooses loops for the functions that have one, where only the first operand varies. */
final class FunctionKernels {
  private FunctionKernels() {}

  /** Makes a kernel for the values of the constants, or gives null if it has none for them. */
  private interface Specialist {
    @Nullable
    Kernel of(Kernel first, @Nullable Object[] constants);
  }

  /** Null if there is no loop for the call. */
  static Kernel.@Nullable Factory compile(Expr.Function function) {
    Specialist specialist = Exprs.testsAgainstConstants(function) ? specialist(function) : null;
    if (specialist == null) {
      return null;
    }
    Kernel.Factory first = Kernel.compile(function.operands().get(0));
    Kernel.Factory boxed = BoxedKernel.compile(function);
    List<RowExpr> constants =
        function.operands().stream().skip(1).map(RowExpr::of).toList();
    Kernel.Factory loop = bindings -> new Kernel() {
      private @Nullable Kernel chosen;

      @Override
      public Vector evaluate(Batch rows) {
        if (chosen == null) {
          @Nullable Object[] values = new Object[1 + constants.size()];
          for (int i = 1; i < values.length; i++) {
            values[i] = constants.get(i - 1).evaluate(bindings);
          }
          Kernel special = specialist.of(first.bind(bindings), values);
          chosen = special == null ? boxed.bind(bindings) : special;
        }
        return chosen.evaluate(rows);
      }
    };
    return NumberKernels.orBoxed(loop, function);
  }

  private static @Nullable Specialist specialist(Expr.Function function) {
    Call call = Library.bind(function);
    if (call.worksOnMillis() && function.type().storedAsLong()) {
      return (first, constants) -> {
        LongUnaryOperator operator = call.onMillis(constants);
        return operator == null ? null : new DateKernel(first, operator);
      };
    }
    for (Substrings rule : Substrings.values()) {
      if (rule.name().equals(function.name()) && function.type().category() == Category.TEXT) {
        return (first, constants) -> SubstringKernel.of(function, rule, first, constants);
      }
    }
    return null;
  }
}
