package io.bennu.exec.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.ValueOrder;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** Finds where a constant lies among the stored values of a type. */
final class StoredRanges {
  private static final StoredRange ALL_BYTES = new StoredRange.Slices(null, true, null, true);

  /** Beyond the exponent of any stored decimal, and within what their encoding holds. */
  private static final int FAR_EXPONENT = 10_000;

  private static final Instant EARLIEST = Instant.ofEpochMilli(Long.MIN_VALUE);
  private static final Instant LATEST = Instant.ofEpochMilli(Long.MAX_VALUE).plusNanos(999_999);

  private StoredRanges() {}

  static StoredRange ofLongs(DataType column, Operator operator, Object value, DataType valueType) {
    return switch (column.category()) {
      case BOOLEAN -> at(column, operator, (Boolean) value ? 1 : 0);
      case FLOATING -> at(column, operator, ValueOrder.floating(value, column));
      case TEMPORAL -> {
        Instant time = (Instant) value;
        boolean wholeMillis = time.get(ChronoField.NANO_OF_SECOND) % 1_000_000 == 0
            && time.isAfter(EARLIEST)
            && time.isBefore(LATEST);
        yield wholeMillis
            ? at(column, operator, time.toEpochMilli())
            : search(column, operator, value, valueType);
      }
      default -> {
        if (value instanceof Long number && column.scale() == 0) {
          yield at(column, operator, number);
        }
        BigDecimal exact = value instanceof Double ? null : ValueOrder.exact(value);
        boolean fits = exact != null
            && exact.scale() <= column.scale()
            && (long) exact.precision() - exact.scale() + column.scale() <= 18;
        yield fits
            ? at(
                column,
                operator,
                requireNonNull(exact).movePointRight(column.scale()).longValueExact())
            : search(column, operator, value, valueType);
      }
    };
  }

  private static StoredRange at(DataType column, Operator operator, long value) {
    if ((operator == Operator.LESS && value == Long.MIN_VALUE)
        || (operator == Operator.GREATER && value == Long.MAX_VALUE)) {
      return StoredRange.NONE;
    }
    long min = column.minLong();
    long max = column.maxLong();
    if (!operator.holds(-1)) {
      min = Math.max(min, operator == Operator.GREATER ? value + 1 : value);
    }
    if (!operator.holds(1)) {
      max = Math.min(max, operator == Operator.LESS ? value - 1 : value);
    }
    return min > max ? StoredRange.NONE : new StoredRange.Longs(min, max);
  }

  /** Bisects the type's values with the boxed comparison, which never reverses their order. */
  private static StoredRange search(
      DataType column, Operator operator, Object value, DataType valueType) {
    int lowest = operator.holds(-1) ? -1 : operator.holds(0) ? 0 : 1;
    int highest = operator.holds(1) ? 1 : operator.holds(0) ? 0 : -1;
    LongToIntFunction order = stored -> Integer.signum(
        ValueOrder.compare(StoredForm.box(column, stored), column, value, valueType));
    LongPredicate highEnough = stored -> order.applyAsInt(stored) >= lowest;
    LongPredicate tooHigh = stored -> order.applyAsInt(stored) > highest;
    long min = first(column.minLong(), column.maxLong(), highEnough);
    if (!highEnough.test(min) || tooHigh.test(min)) {
      return StoredRange.NONE;
    }
    long past = first(column.minLong(), column.maxLong(), tooHigh);
    return new StoredRange.Longs(min, tooHigh.test(past) ? past - 1 : past);
  }

  /** The first value that passes, or the last value if none does. */
  static long first(long least, long greatest, LongPredicate test) {
    long low = least;
    long high = greatest;
    while (low < high) {
      long middle = low + ((high - low) >>> 1);
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  static @Nullable StoredRange ofBytes(
      DataType column, Operator operator, Object value, DataType valueType) {
    Object stored = value;
    if (value instanceof String text) {
      if (column.kind() == TypeKind.CHAR) {
        stored = Values.withoutPadding(text);
      } else if (valueType.kind() == TypeKind.CHAR) {
        return null;
      }
    } else if (value instanceof List) {
      stored = exactArray(column, value, valueType);
      if (stored == null) {
        return null;
      }
    } else if (value instanceof Double) {
      return null;
    } else if (value instanceof Number) {
      stored = encodable(ValueOrder.exact(value));
    } else if (value instanceof Instant time && (time.isBefore(EARLIEST) || time.isAfter(LATEST))) {
      boolean passes = operator.holds(time.isBefore(EARLIEST) ? 1 : -1);
      return passes ? ALL_BYTES : StoredRange.NONE;
    }
    byte[] bytes = StoredForm.toBytes(column, stored);
    return between(operator, bytes, bytes, operator.holds(0));
  }

  /** The same array in the column's type, or null if stored forms cannot decide a comparison. */
  private static @Nullable Object exactArray(DataType column, Object value, DataType valueType) {
    TypeKind kind = column.elementType().kind();
    boolean loose = ((List<?>) value).stream().anyMatch(Double.class::isInstance)
        ? kind.category() != TypeKind.Category.FLOATING
        : valueType.elementType().kind() == TypeKind.CHAR && kind != TypeKind.CHAR;
    try {
      Object stored = Values.assign(column, value);
      return !loose && ValueOrder.compare(stored, column, value, valueType) == 0 ? stored : null;
    } catch (BennuException doesNotFit) {
      return null;
    }
  }

  private static StoredRange between(
      Operator operator, byte @Nullable [] low, byte @Nullable [] high, boolean included) {
    return new StoredRange.Slices(
        operator.holds(-1) ? null : low, included, operator.holds(1) ? null : high, included);
  }

  private static BigDecimal encodable(BigDecimal number) {
    long exponent = (long) number.precision() - number.scale();
    return Math.abs(exponent) <= FAR_EXPONENT
        ? number
        : BigDecimal.valueOf(number.signum(), exponent > 0 ? -FAR_EXPONENT : FAR_EXPONENT);
  }

  static StoredRange around(Operator operator, Object value, DataType valueType) {
    if (value instanceof List) {
      return ALL_BYTES;
    } else if (value instanceof Double number) {
      boolean single = valueType.kind().signed() == TypeKind.FLOAT;
      double below = single ? Math.nextDown(number.floatValue()) : Math.nextDown(number);
      double above = single ? Math.nextUp(number.floatValue()) : Math.nextUp(number);
      return between(operator, decimalBytes(below), decimalBytes(above), true);
    }
    // The column's trailing spaces are ignored, and sort after the control characters.
    String text = Values.withoutPadding((String) value);
    byte[] high = operator == Operator.EQUAL ? (text + '!').getBytes(UTF_8) : null;
    return between(operator, text.getBytes(UTF_8), high, true);
  }

  private static byte @Nullable [] decimalBytes(double number) {
    return Double.isFinite(number)
        ? StoredForm.toBytes(DataType.DECIMAL, new BigDecimal(number))
        : null;
  }
}
