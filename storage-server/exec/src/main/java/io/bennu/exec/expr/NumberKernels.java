package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses loops for calls whose results are numbers or are stored as longs. A batch that a loop
 * cannot finish is done again on boxed values, which find either the answer or the error to report.
 */
final class NumberKernels {
  /** Whole numbers up to this size are exact as doubles. */
  private static final long EXACT_DOUBLES = 1L << 53;

  private NumberKernels() {}

  /** Null if there is no loop for the call. */
  static Kernel.@Nullable Factory compile(Expr.Call call) {
    DataType type = call.type();
    if (call.operator() == Operator.CAST && onlyWidens(call.operands().get(0).type(), type)) {
      return Kernel.compile(call.operands().get(0));
    } else if (call.operator() == Operator.CAST
        && type.equals(DataType.TIMESTAMP)
        && onlyWidens(call.operands().get(0).type(), DataType.DATE)) {
      Kernel.Factory dates = Kernel.compile(call.operands().get(0));
      return bindings -> new TimestampKernel(dates.bind(bindings));
    } else if (!type.storedAsLong()) {
      ScaledLongs scaled = type.category() == Category.DECIMAL ? ScaledLongs.ofCall(call) : null;
      return scaled == null ? null : orBoxed(scaled.asBytes(), call);
    } else if (call.operator() == Operator.CASE || call.operator() == Operator.COALESCE) {
      return CaseKernel.compile(call);
    }
    Kernel.Factory loop = null;
    if (type.kind() == TypeKind.DOUBLE) {
      loop = doubles(call);
    } else if (type.category() == Category.INTEGER || type.category() == Category.DECIMAL) {
      ScaledLongs scaled = ScaledLongs.ofCall(call);
      loop = scaled == null ? null : scaled.at(type.scale());
    }
    return loop == null ? null : orBoxed(loop, call);
  }

  /** Whether every value of one type is a value of the other, stored in the same way. */
  private static boolean onlyWidens(DataType from, DataType to) {
    return from.equals(to)
        || (from.category() == to.category()
            && switch (to.category()) {
              case INTEGER -> to.minLong() <= from.minLong() && from.maxLong() <= to.maxLong();
              case FLOATING -> to.kind() == TypeKind.DOUBLE;
              case TEXT -> to.equals(DataType.VARCHAR);
              case TEMPORAL -> to.equals(DataType.DATE) && from.storedAsLong();
              default -> false;
            });
  }

  static Kernel.Factory orBoxed(Kernel.Factory loop, Expr expr) {
    return bindings -> {
      Kernel fast = loop.bind(bindings);
      return rows -> {
        try {
          return fast.evaluate(rows);
        } catch (ArithmeticException e) {
          return BoxedKernel.compile(expr).bind(bindings).evaluate(rows);
        }
      };
    };
  }

  private static Kernel.@Nullable Factory doubles(Expr.Call call) {
    Operator operator = call.operator();
    List<Expr> operands = call.operands();
    return switch (operator) {
      case CAST -> toDouble(operands.get(0));
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO ->
        doubles(operator, operands.get(0), operands.get(1));
      case NEGATE ->
        doubles(Operator.SUBTRACT, new Expr.Literal(0.0, DataType.DOUBLE), operands.get(0));
      default -> null;
    };
  }

  private static Kernel.Factory doubles(Operator operator, Expr first, Expr second) {
    return LongKernel.of(
        Kernel.compile(Exprs.cast(first, DataType.DOUBLE)),
        Kernel.compile(Exprs.cast(second, DataType.DOUBLE)),
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int position = positions[i];
            result[position] = StoredForm.fromDouble(Arithmetic.onDoubles(
                operator,
                StoredForm.toDouble(left[position]),
                StoredForm.toDouble(right[position])));
          }
        });
  }

  private static Kernel.@Nullable Factory toDouble(Expr operand) {
    ScaledLongs exact = ScaledLongs.of(operand);
    if (exact == null) {
      return null;
    }
    double divisor = (double) DataType.powerOfTen(exact.scale());
    return LongKernel.of(exact.kernel(), (values, unused, positions, count, result) -> {
      for (int i = 0; i < count; i++) {
        long value = values[positions[i]];
        if (divisor > 1 && (value > EXACT_DOUBLES || value < -EXACT_DOUBLES)) {
          throw new ArithmeticException("would be rounded twice");
        }
        result[positions[i]] = StoredForm.fromDouble((double) value / divisor);
      }
    });
  }
}
