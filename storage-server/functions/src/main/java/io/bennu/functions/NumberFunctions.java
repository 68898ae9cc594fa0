package io.bennu.functions;

import static io.bennu.functions.Parameter.ELEMENT;
import static io.bennu.functions.Parameter.NUMBER;
import static io.bennu.functions.Parameter.REAL;
import static io.bennu.functions.Parameter.WHOLE;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.ValueOrder;
import io.bennu.functions.StoredCode.Nanos;
import io.bennu.functions.StoredCode.OfLongs;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import org.apache.calcite.runtime.SqlFunctions;
import org.jspecify.annotations.Nullable;

/** The functions on numbers. They use Math, not StrictMath, to give the same digits as Phoenix. */
final class NumberFunctions {
  /** No number has digits further from the point than this. */
  private static final int FARTHEST_DIGIT = 1100;

  private static final Map<String, DoubleUnaryOperator> ON_DOUBLES = Map.ofEntries(
      Map.entry("SQRT", Math::sqrt),
      Map.entry("CBRT", Math::cbrt),
      Map.entry("EXP", Math::exp),
      Map.entry("LN", Math::log),
      Map.entry("LOG10", Math::log10),
      Map.entry("SIN", Math::sin),
      Map.entry("COS", Math::cos),
      Map.entry("TAN", Math::tan),
      Map.entry("COT", SqlFunctions::cot),
      Map.entry("ASIN", Math::asin),
      Map.entry("ACOS", Math::acos),
      Map.entry("ATAN", Math::atan),
      Map.entry("DEGREES", Math::toDegrees),
      Map.entry("RADIANS", Math::toRadians));

  private static final Map<String, RoundingMode> ROUNDINGS = Map.of(
      "ROUND", RoundingMode.HALF_UP,
      "FLOOR", RoundingMode.FLOOR,
      "CEIL", RoundingMode.CEILING,
      "TRUNCATE", RoundingMode.DOWN);

  private NumberFunctions() {}

  static void define() {
    ON_DOUBLES.forEach((name, function) -> Library.add(name, REAL)
        .onStored(a -> onDoubles((value, same) -> function.applyAsDouble(value)))
        .returns(DataType.DOUBLE, a -> function.applyAsDouble(a.real(0))));
    ROUNDINGS.forEach((name, mode) -> Library.add(name, NUMBER)
        .optional(WHOLE)
        .rounding(mode)
        .returns(x -> isWhole(x) ? DataType.BIGINT : DataType.DECIMAL, a -> round(a, mode)));
    addOfTwo("POWER", Math::pow);
    addOfTwo("ATAN2", Math::atan2);
    Library.add("LOG", REAL)
        .optional(REAL)
        .onStored(a -> {
          double base = base(a);
          return onDoubles((value, same) -> logarithm(value, base));
        })
        .returns(DataType.DOUBLE, a -> logarithm(a.real(0), base(a)));
    Library.add("ABS", NUMBER)
        .onStored(a -> isFloating(a)
            ? onDoubles((value, same) -> Math.abs(value))
            : onLongs(a, (value, same) -> Math.absExact(value)))
        .returns(x -> isWhole(x) ? DataType.BIGINT : x.get(0).type(), NumberFunctions::absolute);
    Library.add("SIGN", NUMBER)
        .onStored(a -> isFloating(a) ? null : onLongs(a, (value, same) -> Long.signum(value)))
        .returns(DataType.INTEGER, NumberFunctions::sign);
    Library.add("GREATEST", ELEMENT)
        .repeating(ELEMENT)
        .onStored(List.of(0, 1), a -> a.count() == 2 ? onLongs(a, Math::max) : null)
        .returns(Signature.Result::likeFirst, a -> extreme(a, 1));
    Library.add("LEAST", ELEMENT)
        .repeating(ELEMENT)
        .onStored(List.of(0, 1), a -> a.count() == 2 ? onLongs(a, Math::min) : null)
        .returns(Signature.Result::likeFirst, a -> extreme(a, -1));
    Library.addInternal("IS_ONE_ROW", WHOLE).returns(DataType.BOOLEAN, a -> isOneRow(a.whole(0)));
  }

  private static void addOfTwo(String name, DoubleBinaryOperator function) {
    Library.add(name, REAL, REAL)
        .onStored(List.of(0, 1), a -> onDoubles(function))
        .returns(DataType.DOUBLE, a -> function.applyAsDouble(a.real(0), a.real(1)));
  }

  private static OfLongs onDoubles(DoubleBinaryOperator function) {
    return new OfLongs(
        (a, b) -> StoredForm.fromDouble(
            function.applyAsDouble(StoredForm.toDouble(a), StoredForm.toDouble(b))),
        Nanos.NONE);
  }

  /** Null unless the operands are all of one type, whose stored values can be seen as longs. */
  private static @Nullable OfLongs onLongs(Arguments a, LongBinaryOperator operator) {
    DataType type = a.type(0);
    return type.equals(a.type(a.count() - 1))
            && (type.storedAsLong() || type.category() == Category.TEMPORAL)
        ? new OfLongs(operator, Nanos.NONE)
        : null;
  }

  private static boolean isFloating(Arguments a) {
    return a.type(0).category() == Category.FLOATING;
  }

  /** Tests the row count of a subquery that is used as a value. */
  private static boolean isOneRow(long count) {
    if (count > 1) {
      throw SqlError.moreThanOneRow();
    }
    return count == 1;
  }

  private static boolean isWhole(List<Expr> operands) {
    return operands.get(0).type().category() == Category.INTEGER;
  }

  private static Object round(Arguments a, RoundingMode mode) {
    int digits = (int) Math.max(-FARTHEST_DIGIT, Math.min(a.whole(1, 0), FARTHEST_DIGIT));
    if (a.value(0) instanceof Long && digits >= 0) {
      return a.value(0);
    }
    BigDecimal number = a.exact(0);
    return digits >= number.scale() ? number : number.setScale(digits, mode).stripTrailingZeros();
  }

  private static double base(Arguments a) {
    return a.has(1) ? a.real(1) : 10;
  }

  private static double logarithm(double value, double base) {
    return base == 10 ? Math.log10(value) : Math.log(value) / Math.log(base);
  }

  private static Object absolute(Arguments a) {
    if (a.value(0) instanceof Long whole) {
      return Math.absExact(whole);
    }
    return a.value(0) instanceof Double real
        ? (Object) Math.abs(real)
        : a.exact(0).abs();
  }

  private static @Nullable Long sign(Arguments a) {
    if (a.value(0) instanceof BigDecimal exact) {
      return (long) exact.signum();
    }
    return Double.isNaN(a.real(0)) ? null : (long) Math.signum(a.real(0));
  }

  private static Object extreme(Arguments a, int direction) {
    Object best = a.value(0);
    for (int i = 1; i < a.count(); i++) {
      if (Integer.signum(ValueOrder.compare(a.value(i), a.type(i), best, a.type(0))) == direction) {
        best = a.value(i);
      }
    }
    return best;
  }
}
