package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.DecimalBytes;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.LongVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses loops for arithmetic, rounding and casts of numbers. */
final class NumberKernels {
  /** Whole numbers up to this size are exact as doubles. */
  private static final long EXACT_DOUBLES = 1L << 53;

  private NumberKernels() {}

  /** Null if there is no loop for the expression. */
  static Kernel.@Nullable Factory compile(Expr expr) {
    Kernel.Factory loop = null;
    if (ExactForms.computes(expr)) {
      loop = stored(ScaledLongs.of(expr), expr.type());
    } else if (expr instanceof Expr.Call call && call.type().kind() == TypeKind.DOUBLE) {
      loop = doubles(call);
    } else if (expr instanceof Expr.Call call
        && call.operator() == Operator.DIVIDE
        && call.type().equals(DataType.DECIMAL)
        && call.operands().stream()
            .allMatch(each -> ExactForms.isExact(each) && !ExactForms.isEndless(each))) {
      loop = quotients(call.operands().get(0), call.operands().get(1));
    }
    return loop == null ? null : Fallback.toBoxed(loop, expr);
  }

  private static Kernel.Factory stored(Kernel.Factory scaled, DataType type) {
    return bindings -> {
      Kernel numbers = scaled.bind(bindings);
      if (type.storedAsLong()) {
        LongLoop loop = new LongLoop();
        return rows -> loop.widen(rows, (ScaledVector) numbers.evaluate(rows), type.scale());
      }
      RowResults results = new RowResults(type);
      return rows -> {
        ScaledVector vector = (ScaledVector) numbers.evaluate(rows);
        long[] values = vector.values();
        return results.ofBytes(rows, vector.nulls(), (position, out) -> {
          DecimalBytes.put(values[position], vector.scale(), out);
          return true;
        });
      };
    };
  }

  private static Kernel.Factory quotients(Expr dividend, Expr divisor) {
    return StrictCalls.over(
        List.of(ScaledLongs.of(dividend), ScaledLongs.of(divisor)), bindings -> {
          RowResults results = new RowResults(DataType.DECIMAL);
          return rows -> {
            ScaledVector left = (ScaledVector) rows.column(0);
            ScaledVector right = (ScaledVector) rows.column(1);
            int scale = left.scale() - right.scale();
            ScaledLongs.requireModest(scale);
            return results.ofBytes(rows, left.nulls(), (position, out) -> {
              if (!right.isNull(position)) {
                DecimalBytes.putQuotient(
                    left.values()[position], right.values()[position], scale, out);
              }
              return !right.isNull(position);
            });
          };
        });
  }

  private static Kernel.@Nullable Factory doubles(Expr.Call call) {
    Operator operator = call.operator();
    Expr first = call.operands().get(0);
    return switch (operator) {
      case CAST -> {
        if (first.type().category() == Category.TEXT) {
          yield asDoubles(Exprs.cast(first, DataType.DECIMAL));
        }
        yield first.type().kind().isNumeric() && !ExactForms.isEndless(first)
            ? asDoubles(first)
            : null;
      }
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO ->
        doubles(operator, first, call.operands().get(1));
      case NEGATE -> doubles(Operator.SUBTRACT, new Expr.Literal(0.0, DataType.DOUBLE), first);
      default -> null;
    };
  }

  private static Kernel.Factory doubles(Operator operator, Expr first, Expr second) {
    return pairwise(
        Kernel.compile(Exprs.cast(first, DataType.DOUBLE)),
        Kernel.compile(Exprs.cast(second, DataType.DOUBLE)),
        ArithmeticLoops.onDoubles(operator));
  }

  /** The truth of a comparison of two kernels' longs. */
  static Kernel.Factory holding(
      Operator comparison, Kernel.Factory firsts, Kernel.Factory seconds) {
    int outcomes = Selectors.outcomes(comparison, true);
    return pairwise(firsts, seconds, (left, right, positions, count, result) -> {
      for (int i = 0; i < count; i++) {
        int at = positions[i];
        result[at] = Selectors.holds(outcomes, left[at], right[at]);
      }
    });
  }

  private static Kernel.Factory pairwise(
      Kernel.Factory firsts, Kernel.Factory seconds, LongLoop.Body body) {
    return bindings -> {
      Kernel lefts = firsts.bind(bindings);
      Kernel rights = seconds.bind(bindings);
      LongLoop loop = new LongLoop();
      return rows -> loop.run(
          rows, (LongVector) lefts.evaluate(rows), (LongVector) rights.evaluate(rows), 0, body);
    };
  }

  /** The nearest double to any number. It throws ArithmeticException where longs cannot tell. */
  static Kernel.Factory asDoubles(Expr number) {
    if (!ExactForms.isExact(number)) {
      return Kernel.compile(number);
    }
    Kernel.Factory scaled = ScaledLongs.of(number);
    return bindings -> {
      Kernel numbers = scaled.bind(bindings);
      LongLoop loop = new LongLoop();
      return rows -> {
        ScaledVector vector = (ScaledVector) numbers.evaluate(rows);
        double divisor = (double) LongLoop.powerOfTen(vector.scale());
        return loop.run(rows, vector, vector, 0, (values, same, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            long value = values[positions[i]];
            if (divisor > 1 && (value > EXACT_DOUBLES || value < -EXACT_DOUBLES)) {
              throw new ArithmeticException("would be rounded twice");
            }
            result[positions[i]] = StoredForm.fromDouble((double) value / divisor);
          }
        });
      };
    };
  }
}
