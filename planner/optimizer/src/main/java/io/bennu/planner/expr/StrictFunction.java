package io.bennu.planner.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The code of a function that is NULL if any argument is. */
public interface StrictFunction {
  /** Takes and returns canonical values. Several threads may call it at once. */
  @Nullable
  Object apply(Object[] arguments);

  static Expr call(String name, DataType type, List<Expr> operands, StrictFunction function) {
    Expr.RowFunction checked = arguments -> {
      for (Object argument : arguments) {
        if (argument == null) {
          return null;
        }
      }
      return function.apply(arguments);
    };
    return new Expr.External(name, checked, operands, type);
  }
}
