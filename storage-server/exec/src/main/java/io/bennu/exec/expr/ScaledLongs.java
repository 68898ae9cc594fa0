package io.bennu.exec.expr;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.exec.batch.Batches;
import io.bennu.functions.Library;
import java.math.RoundingMode;
import java.util.List;

/**
 * Computes exact numbers in longs, even where their types are wider. Its kernels give a
 * {@link ScaledVector}, or throw {@link ArithmeticException} for a batch that longs cannot do.
 */
public final class ScaledLongs {
  /** A value cut off this many digits past those wanted still rounds as it should. */
  private static final int GUARD_DIGITS = 2;

  private ScaledLongs() {}

  /** Gives these longs, or for a batch where they fail, the exact expression's stored values. */
  public static Kernel.Factory orStored(Expr expr) {
    if (ExactForms.computes(expr)) {
      return Fallback.toBoxed(of(expr), expr);
    }
    Kernel.Factory stored = Kernel.compile(expr);
    return expr.type().storedAsLong()
        ? stored
        : StrictCalls.over(
            List.of(stored),
            Fallback.of(of(new Expr.Field(0, expr.type())), () -> Kernel.field(0)));
  }

  /** For an exact expression, or a NULL. */
  static Kernel.Factory of(Expr expr) {
    if (Exprs.isConstant(expr)) {
      RowExpr constant = RowExpr.of(expr);
      return bindings -> ScaledSources.ofConstant(constant, bindings);
    } else if (!ExactForms.computes(expr)) {
      Kernel.Factory stored = Kernel.compile(expr);
      return bindings -> read(stored.bind(bindings), expr.type(), ScaledSources.FITTING);
    }
    List<Expr> operands = expr.operands();
    if (!(expr instanceof Expr.Call call)) {
      RoundingMode mode = requireNonNull(Library.bind((Expr.Function) expr).rounding());
      return within(
          expr.type(), rounded(operands.get(0), requireNonNull(ExactForms.digits(expr)), mode));
    }
    Kernel.Factory unchecked = switch (call.operator()) {
      case CAST -> cast(operands.get(0), call.type());
      case CASE, COALESCE -> CaseKernel.ofScaled(call);
      case NEGATE ->
        arithmetic(Operator.SUBTRACT, new Expr.Literal(0L, DataType.BIGINT), operands.get(0));
      default ->
        call.operator() == Operator.DIVIDE && call.type().category() == Category.DECIMAL
            ? arithmetic(
                Operator.MULTIPLY,
                operands.get(0),
                requireNonNull(ExactForms.reciprocal(operands.get(1))))
            : arithmetic(call.operator(), operands.get(0), operands.get(1));
    };
    return within(call.type(), unchecked);
  }

  private static Kernel read(Kernel stored, DataType type, int scale) {
    if (type.category() == Category.FLOATING) {
      return ScaledSources.ofDoubles(stored, scale);
    } else if (type.storedAsLong()) {
      return ScaledSources.ofLongs(stored, type.scale());
    }
    ScaledSources.Reader reader = new ScaledSources.Reader(
        type.category() == Category.TEXT
            ? ScaledSources.Notation.TEXT
            : ScaledSources.Notation.DECIMAL);
    return rows -> reader.read(rows, (BytesVector) stored.evaluate(rows), scale);
  }

  private static Kernel.Factory cast(Expr operand, DataType type) {
    boolean whole = type.category() == Category.INTEGER;
    if (operand.type().category() == Category.TEXT) {
      Kernel.Factory texts = Kernel.compile(operand);
      return bindings -> {
        Kernel numbers = read(texts.bind(bindings), operand.type(), ScaledSources.FITTING);
        return rows -> {
          ScaledVector parsed = (ScaledVector) numbers.evaluate(rows);
          if (whole && parsed.scale() > 0) {
            throw new ArithmeticException("may not be whole");
          }
          return parsed;
        };
      };
    }
    RoundingMode mode =
        whole && ExactForms.isFloating(operand) ? RoundingMode.DOWN : RoundingMode.HALF_UP;
    return whole || type.precision() > 0 ? rounded(operand, type.scale(), mode) : of(operand);
  }

  /** Numbers that round, and compare with those of so many digits, as the operand's values do. */
  private static Kernel.Factory cutOff(Expr operand, int digits) {
    if (ExactForms.computes(operand)) {
      return of(operand);
    }
    Kernel.Factory stored = Kernel.compile(operand);
    return bindings ->
        read(stored.bind(bindings), operand.type(), Math.max(0, digits) + GUARD_DIGITS);
  }

  private static Kernel.Factory rounded(Expr operand, int digits, RoundingMode mode) {
    Kernel.Factory source = cutOff(operand, digits);
    return bindings -> {
      Kernel numbers = source.bind(bindings);
      LongLoop loop = new LongLoop();
      return rows -> loop.round(rows, (ScaledVector) numbers.evaluate(rows), digits, mode);
    };
  }

  private static Kernel.Factory arithmetic(Operator operator, Expr first, Expr second) {
    return arithmetic(operator, of(first), of(second));
  }

  private static Kernel.Factory arithmetic(
      Operator operator, Kernel.Factory firsts, Kernel.Factory seconds) {
    LongLoop.Body body = ArithmeticLoops.onLongs(operator);
    return bindings -> {
      Kernel lefts = firsts.bind(bindings);
      Kernel rights = seconds.bind(bindings);
      LongLoop widening = new LongLoop();
      LongLoop loop = new LongLoop();
      return rows -> {
        ScaledVector left = (ScaledVector) lefts.evaluate(rows);
        ScaledVector right = (ScaledVector) rights.evaluate(rows);
        int scale = left.scale() + right.scale();
        if (operator != Operator.MULTIPLY) {
          scale = Math.max(left.scale(), right.scale());
          left = widening.widen(rows, left, scale);
          right = widening.widen(rows, right, scale);
        }
        ScaledVector small = loop.unchecked(rows, operator, left, right, scale);
        return small != null ? small : loop.run(rows, left, right, scale, body);
      };
    };
  }

  /** Has the sign of the order of two exact expressions, one of which is stored as a long. */
  static Kernel.Factory difference(Expr first, Expr second) {
    int digits = (first.type().storedAsLong() ? first : second).type().scale();
    return arithmetic(Operator.SUBTRACT, cutOff(first, digits), cutOff(second, digits));
  }

  /** Rounds to the type's scale, and checks its range. */
  private static Kernel.Factory within(DataType type, Kernel.Factory numbers) {
    boolean whole = type.category() == Category.INTEGER;
    if (type.equals(DataType.BIGINT)) {
      return numbers;
    }
    return bindings -> {
      Kernel unchecked = numbers.bind(bindings);
      LongLoop loop = new LongLoop();
      return rows -> {
        ScaledVector values = (ScaledVector) unchecked.evaluate(rows);
        if (!whole && type.precision() == 0) {
          requireModest(values.scale());
          return values;
        }
        values = loop.round(rows, values, type.scale(), RoundingMode.HALF_UP);
        int digits = type.precision() - type.scale() + values.scale();
        if (whole) {
          requireRange(rows, values, type.minLong(), type.maxLong());
        } else if (digits <= DataType.MAX_LONG_DIGITS) {
          long max = DataType.powerOfTen(digits) - 1;
          requireRange(rows, values, -max, max);
        }
        return values;
      };
    };
  }

  /** Leaves it to the boxed code to say how small a DECIMAL without a precision can be. */
  static void requireModest(int scale) {
    if (Math.abs(scale) > DataType.MAX_DECIMAL_DIGITS) {
      throw new ArithmeticException("far from the point");
    }
  }

  private static void requireRange(Batch rows, ScaledVector numbers, long min, long max) {
    if (numbers.bound() < max && -numbers.bound() > min) {
      return;
    }
    long[] values = numbers.values();
    int[] positions = Batches.positions(rows);
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      long value = values[positions[row]];
      if ((value < min || value > max) && !numbers.isNull(positions[row])) {
        throw new ArithmeticException("out of range");
      }
    }
  }
}
