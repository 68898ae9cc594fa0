package io.bennu.api.type;

import io.bennu.api.error.SqlError;
import java.util.stream.LongStream;

/**
 * A SQL type.
 *
 * @param precision digits of a DECIMAL, characters of text or bytes of binary; 0 if not limited. A
 *     DECIMAL without one keeps 38 significant digits at any scale.
 * @param scale digits after the point, for a DECIMAL with a precision; otherwise 0
 */
public record DataType(TypeKind kind, int precision, int scale) {
  public static final int MAX_DECIMAL_DIGITS = 38;

  /** The most bytes in one text or binary value. */
  public static final int MAX_VALUE_BYTES = 64 << 20;

  private static final int MAX_LONG_DIGITS = 18;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_LONG_DIGITS + 1).toArray();

  public static final DataType BOOLEAN = of(TypeKind.BOOLEAN);
  public static final DataType INTEGER = of(TypeKind.INTEGER);
  public static final DataType BIGINT = of(TypeKind.BIGINT);
  public static final DataType DOUBLE = of(TypeKind.DOUBLE);
  public static final DataType DECIMAL = of(TypeKind.DECIMAL);
  public static final DataType VARCHAR = of(TypeKind.VARCHAR);
  public static final DataType VARBINARY = of(TypeKind.VARBINARY);
  public static final DataType DATE = of(TypeKind.DATE);
  public static final DataType TIMESTAMP = of(TypeKind.TIMESTAMP);

  public DataType {
    int maxPrecision = switch (kind.category()) {
      case DECIMAL -> MAX_DECIMAL_DIGITS;
      case TEXT, BINARY -> kind == TypeKind.BINARY ? MAX_VALUE_BYTES : Integer.MAX_VALUE;
      default -> 0;
    };
    int maxScale = kind == TypeKind.DECIMAL ? precision : 0;
    if (precision < 0 || precision > maxPrecision || scale < 0 || scale > maxScale) {
      throw SqlError.INVALID_SQL.with(
          "%s(%d,%d) is not a type. Its precision can be at most %d, and its scale no greater than its precision."
              .formatted(kind, precision, scale, maxPrecision));
    }
  }

  public static DataType of(TypeKind kind) {
    return new DataType(kind, 0, 0);
  }

  public TypeKind.Category category() {
    return kind.category();
  }

  /** Whether values are stored as longs. All others are stored as bytes. */
  public boolean storedAsLong() {
    return switch (kind.category()) {
      case BOOLEAN, INTEGER, FLOATING -> true;
      case DECIMAL -> precision > 0 && precision <= MAX_LONG_DIGITS;
      case TEMPORAL -> kind.signed() != TypeKind.TIMESTAMP;
      case TEXT, BINARY -> false;
    };
  }

  /** The smallest stored value of a type that is {@link #storedAsLong}. */
  public long minLong() {
    return kind == TypeKind.DECIMAL && storedAsLong() ? -maxLong() : kind.min();
  }

  /** The largest stored value of a type that is {@link #storedAsLong}. */
  public long maxLong() {
    return kind == TypeKind.DECIMAL && storedAsLong() ? powerOfTen(precision) - 1 : kind.max();
  }

  /** For exponents from 0 to 18. */
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** As DDL spells it. */
  @Override
  public String toString() {
    if (precision == 0) {
      return kind.name();
    }
    return kind + "(" + precision + (kind == TypeKind.DECIMAL ? "," + scale : "") + ")";
  }
}
