package io.bennu.api.type;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Converts canonical values to the numeric types, refusing what does not fit. */
final class Numbers {
  private static final MathContext SIGNIFICANT_DIGITS =
      new MathContext(DataType.MAX_DECIMAL_DIGITS, RoundingMode.HALF_UP);

  /** Bounds exponents and the length of text, so that rescaling and parsing stay quick. */
  private static final int MAX_DIGITS = 1000;

  private Numbers() {}

  /**
   * As in Phoenix, a DECIMAL is rounded half away from zero and a DOUBLE loses its fraction. Text
   * must spell a whole number.
   */
  static Long toInteger(DataType type, Object value) {
    Long result;
    if (value instanceof Long number) {
      result = number;
    } else {
      BigDecimal exact = exact(type, value);
      BigDecimal whole =
          exact.setScale(0, value instanceof Double ? RoundingMode.DOWN : RoundingMode.HALF_UP);
      if (value instanceof String && whole.compareTo(exact) != 0) {
        throw Values.cannotConvert(type, value);
      }
      try {
        result = whole.longValueExact();
      } catch (ArithmeticException e) {
        throw outOfRange(type, value);
      }
    }
    if (result < type.minLong() || result > type.maxLong()) {
      throw outOfRange(type, value);
    }
    return result;
  }

  static Double toFloating(DataType type, Object value) {
    if (value instanceof Double number && type.kind() == TypeKind.DOUBLE) {
      return number;
    }
    boolean single = type.kind().signed() == TypeKind.FLOAT;
    Number source = value instanceof Number number ? number : floatingText(type, value);
    double result = single ? source.floatValue() : source.doubleValue();
    boolean overflowed =
        Double.isInfinite(result) && !(source instanceof Double number && number.isInfinite());
    if (overflowed || StoredForm.fromDouble(result) < type.minLong()) {
      throw outOfRange(type, value);
    }
    return result;
  }

  private static Number floatingText(DataType type, Object value) {
    return switch (Values.toText(value).strip()) {
      case "NaN" -> Double.NaN;
      case "Infinity" -> Double.POSITIVE_INFINITY;
      case "-Infinity" -> Double.NEGATIVE_INFINITY;
      default -> exact(type, value);
    };
  }

  static BigDecimal toDecimal(DataType type, Object value, RoundingMode rounding) {
    BigDecimal exact = exact(type, value);
    if (type.precision() == 0) {
      return exact.round(SIGNIFICANT_DIGITS);
    }
    BigDecimal scaled = exact.setScale(type.scale(), rounding);
    if (scaled.precision() > type.precision()) {
      throw outOfRange(type, value);
    }
    return scaled;
  }

  private static BigDecimal exact(DataType type, Object value) {
    BigDecimal exact;
    try {
      if (value instanceof BigDecimal number) {
        exact = number;
      } else if (value instanceof Long number) {
        exact = BigDecimal.valueOf(number);
      } else if (value instanceof Double number) {
        // Whole doubles are exact; others stand for the shortest decimal that identifies them.
        exact = Math.abs(number) < 0x1p63 && number == Math.rint(number)
            ? BigDecimal.valueOf(number.longValue())
            : BigDecimal.valueOf(number);
      } else if (value instanceof Boolean truth) {
        exact = truth ? BigDecimal.ONE : BigDecimal.ZERO;
      } else if (value instanceof String text && text.length() <= MAX_DIGITS) {
        exact = new BigDecimal(text.strip());
      } else {
        throw Values.cannotConvert(type, value);
      }
    } catch (NumberFormatException e) {
      throw Values.cannotConvert(type, value);
    }
    if (!isModest(exact)) {
      throw outOfRange(type, value);
    }
    return exact;
  }

  static boolean isModest(BigDecimal number) {
    return Math.abs((long) number.precision() - number.scale()) <= MAX_DIGITS;
  }

  private static BennuException outOfRange(DataType type, Object value) {
    return SqlError.OUT_OF_RANGE.with(
        Values.toSql(value) + " is out of range for " + type + ". Use a wider type.");
  }
}
