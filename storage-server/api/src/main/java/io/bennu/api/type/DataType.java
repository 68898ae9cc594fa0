package io.bennu.api.type;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type.
 *
 * @param precision digits of a DECIMAL, characters of text or bytes of binary; 0 if not limited. A
 *     DECIMAL without one keeps 38 significant digits at any scale.
 * @param scale digits after the point, for a DECIMAL with a precision; otherwise 0
 * @param element the type of an ARRAY's elements, which is no ARRAY; otherwise null
 */
public record DataType(
    TypeKind kind, int precision, int scale, @Nullable DataType element) {
  public static final int MAX_DECIMAL_DIGITS = 38;

  /** The most bytes in one text or binary value. */
  public static final int MAX_VALUE_BYTES = 64 << 20;

  /** Every number of so many digits fits a long. */
  public static final int MAX_LONG_DIGITS = 18;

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
  public static final DataType JSON = of(TypeKind.JSON);
  public static final DataType UUID = of(TypeKind.UUID);

  public DataType {
    int maxPrecision = switch (kind.category()) {
      case DECIMAL -> MAX_DECIMAL_DIGITS;
      case TEXT -> kind == TypeKind.JSON ? 0 : Integer.MAX_VALUE;
      case BINARY -> kind == TypeKind.BINARY ? MAX_VALUE_BYTES : Integer.MAX_VALUE;
      default -> 0;
    };
    int maxScale = kind == TypeKind.DECIMAL ? precision : 0;
    if (precision < 0 || precision > maxPrecision || scale < 0 || scale > maxScale) {
      throw SqlError.INVALID_SQL.with(
          "%s(%d,%d) is not a type. Its precision can be at most %d, and its scale no greater than its precision."
              .formatted(kind, precision, scale, maxPrecision));
    }
    if ((kind == TypeKind.ARRAY) != (element != null)) {
      throw SqlError.INVALID_SQL.with(
          "An ARRAY needs a type for its elements, as in VARCHAR ARRAY, and no other type has one.");
    }
    if (element != null && element.kind == TypeKind.ARRAY) {
      throw SqlError.UNSUPPORTED.with("An array of arrays is not supported. Use JSON.");
    }
  }

  /** Any type but an array. */
  public DataType(TypeKind kind, int precision, int scale) {
    this(kind, precision, scale, null);
  }

  /** An array of one dimension and any length, whose elements may be NULL. */
  public static DataType arrayOf(DataType element) {
    return new DataType(TypeKind.ARRAY, 0, 0, element);
  }

  /** For any kind but ARRAY. */
  public static DataType of(TypeKind kind) {
    return new DataType(kind, 0, 0);
  }

  public TypeKind.Category category() {
    return kind.category();
  }

  public boolean isArray() {
    return element != null;
  }

  /** The {@link #element} of a type that {@link #isArray}. */
  public DataType elementType() {
    return requireNonNull(element);
  }

  /** The name without sizes, such as {@code DECIMAL} or {@code VARCHAR ARRAY}. */
  public String name() {
    return element == null ? kind.name() : element.name() + " ARRAY";
  }

  /** Whether values are stored as longs. All others are stored as bytes. */
  public boolean storedAsLong() {
    return switch (kind.category()) {
      case BOOLEAN, INTEGER, FLOATING -> true;
      case DECIMAL -> precision > 0 && precision <= MAX_LONG_DIGITS;
      case TEMPORAL -> kind.signed() != TypeKind.TIMESTAMP;
      case TEXT, BINARY, UUID, ARRAY -> false;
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
    if (element != null) {
      return element + " ARRAY";
    } else if (precision == 0) {
      return kind.name();
    }
    return kind + "(" + precision + (kind == TypeKind.DECIMAL ? "," + scale : "") + ")";
  }
}
