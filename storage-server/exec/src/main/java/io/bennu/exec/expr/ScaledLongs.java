package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.exec.batch.Gather;
import java.util.ArrayList;
import java.util.List;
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

  /** Null unless the call is arithmetic, a choice or a cast, and needs no rounding. */
  static @Nullable ScaledLongs ofCall(Expr.Call call) {
    Operator operator = call.operator();
    if (operator == Operator.CASE || operator == Operator.COALESCE) {
      return call.type().storedAsLong() ? null : choice(call);
    }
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

  private static @Nullable ScaledLongs choice(Expr.Call call) {
    List<ScaledLongs> branches = new ArrayList<>();
    for (Expr branch : CaseKernel.results(call)) {
      boolean isNull = branch instanceof Expr.Literal literal && literal.value() == null;
      ScaledLongs scaled = of(isNull ? new Expr.Literal(null, DataType.BIGINT) : branch);
      if (scaled == null) {
        return null;
      }
      branches.add(scaled);
    }
    int scale = branches.stream().mapToInt(ScaledLongs::scale).max().orElseThrow();
    Kernel.Factory chosen = CaseKernel.compile(
        call, () -> branches.stream().map(branch -> branch.at(scale)).toList());
    return chosen == null ? null : new ScaledLongs(chosen, scale).as(call.type());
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

  /** The usual operators each have a loop, which the compiler then makes without a branch. */
  private static LongKernel.Loop loop(Operator operator) {
    return switch (operator) {
      case ADD ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            result[positions[i]] = Math.addExact(left[positions[i]], right[positions[i]]);
          }
        };
      case SUBTRACT ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            result[positions[i]] = Math.subtractExact(left[positions[i]], right[positions[i]]);
          }
        };
      case MULTIPLY ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            result[positions[i]] = Math.multiplyExact(left[positions[i]], right[positions[i]]);
          }
        };
      default ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int position = positions[i];
            result[position] = Arithmetic.onLongs(operator, left[position], right[position]);
          }
        };
    };
  }

  /** The kernel for a DECIMAL that is stored as bytes. */
  Kernel.Factory asBytes() {
    long limit = DataType.powerOfTen(MAX_DIGITS);
    return bindings -> {
      Kernel longs = kernel.bind(bindings);
      BytesVectorBuilder decimals = new BytesVectorBuilder(1);
      Gather spread = new Gather();
      return rows -> {
        LongVector vector = (LongVector) longs.evaluate(rows);
        int[] rowAtPosition = new int[rows.size()];
        decimals.truncate(0);
        for (int row = 0; row < rows.rowCount(); row++) {
          int position = rows.position(row);
          long value = vector.values()[position];
          rowAtPosition[position] = row;
          if (vector.isNull(position)) {
            decimals.appendNull();
          } else if (value > -limit && value < limit) {
            StoredForm.putDecimal(value, scale, decimals.nextValue());
            decimals.endValue();
          } else {
            throw new ArithmeticException("too many digits");
          }
        }
        return spread.pick(decimals.vector(), rowAtPosition, rows.size());
      };
    };
  }

  /** Gives these longs, or for a batch where they fail, the expression's own stored values. */
  public Kernel.Factory orStored(Expr expr) {
    return NumberKernels.orBoxed(kernel, expr);
  }
}
