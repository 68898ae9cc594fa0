package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import org.jspecify.annotations.Nullable;

/**
 * An exact number computed in longs, as its value times 10^scale, even if its type is wider. The
 * kernel throws {@link ArithmeticException} for a batch that longs cannot do.
 */
public record ScaledLongs(Kernel.Factory kernel, int scale) {
  private static final int MAX_DIGITS = 18;

  /** Null if the expression has no such form. */
  public static @Nullable ScaledLongs of(Expr expr) {
    DataType type = expr.type();
    if (type.category() != Category.INTEGER && type.category() != Category.DECIMAL) {
      return null;
    }
    ScaledLongs computed =
        expr instanceof Expr.Call call && !Exprs.isConstant(call) ? ofCall(call) : null;
    return computed == null && type.storedAsLong()
        ? new ScaledLongs(Kernel.compile(expr), type.scale())
        : computed;
  }

  /** Null unless the call is arithmetic or a cast that needs no rounding. */
  static @Nullable ScaledLongs ofCall(Expr.Call call) {
    Operator operator = call.operator();
    boolean whole = call.type().category() == Category.INTEGER;
    boolean computable = switch (operator) {
      case CAST, NEGATE, ADD, SUBTRACT, MULTIPLY, MODULO -> true;
      case DIVIDE -> whole;
      default -> false;
    };
    ScaledLongs left = computable ? of(call.operands().get(0)) : null;
    if (left == null || (whole && left.scale > 0)) {
      return null;
    } else if (operator == Operator.CAST) {
      return left.as(call.type());
    } else if (operator == Operator.NEGATE) {
      return new ScaledLongs(left.times(-1), left.scale).as(call.type());
    }
    ScaledLongs right = of(call.operands().get(1));
    if (right == null || (whole && right.scale > 0)) {
      return null;
    }
    if (operator == Operator.MULTIPLY) {
      Kernel.Factory product = LongKernel.of(left.kernel, right.kernel, loop(operator));
      return new ScaledLongs(product, left.scale + right.scale).as(call.type());
    }
    int scale = Math.max(left.scale, right.scale);
    Kernel.Factory result = LongKernel.of(left.at(scale), right.at(scale), loop(operator));
    return new ScaledLongs(result, scale).as(call.type());
  }

  /** The kernel for a scale that is at least this one. */
  Kernel.Factory at(int wanted) {
    return wanted == scale ? kernel : times(DataType.powerOfTen(wanted - scale));
  }

  private Kernel.Factory times(long factor) {
    return LongKernel.of(kernel, (values, unused, positions, count, result) -> {
      for (int i = 0; i < count; i++) {
        result[positions[i]] = Math.multiplyExact(values[positions[i]], factor);
      }
    });
  }

  /** Checks the type's range. Null if the type would round these values. */
  private @Nullable ScaledLongs as(DataType type) {
    boolean whole = type.category() == Category.INTEGER;
    if (scale > (whole || type.precision() > 0 ? Math.min(type.scale(), MAX_DIGITS) : MAX_DIGITS)) {
      return null;
    }
    int digits = type.precision() - type.scale() + scale;
    if (whole ? type.equals(DataType.BIGINT) : type.precision() == 0 || digits > MAX_DIGITS) {
      return this;
    }
    long max = whole ? type.maxLong() : DataType.powerOfTen(digits) - 1;
    long min = whole ? type.minLong() : -max;
    Kernel.Factory checked = LongKernel.of(kernel, (values, unused, positions, count, result) -> {
      for (int i = 0; i < count; i++) {
        long value = values[positions[i]];
        if (value < min || value > max) {
          throw new ArithmeticException("out of range");
        }
        result[positions[i]] = value;
      }
    });
    return new ScaledLongs(checked, scale);
  }

  private static LongKernel.Loop loop(Operator operator) {
    return (left, right, positions, count, result) -> {
      for (int i = 0; i < count; i++) {
        int position = positions[i];
        result[position] = Arithmetic.onLongs(operator, left[position], right[position]);
      }
    };
  }

  /** Gives these longs, or for a batch where they fail, the expression's own stored values. */
  public Kernel.Factory orStored(Expr expr) {
    return NumberKernels.orBoxed(kernel, expr);
  }
}
