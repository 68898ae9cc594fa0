package io.bennu.jdbc;

import io.bennu.api.type.DataType;
import io.bennu.api.type.JavaObjects;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Converts the value of {@code setObject} to the JDBC type that is named with it. Its place in the
 * statement then converts it again, like any other.
 */
final class TargetTypes {
  private TargetTypes() {}

  /** Only text, numbers and booleans change: the class of any other value says all there is. */
  static Object convert(Object value, int sqlType, @Nullable Integer scale) {
    boolean plain = value instanceof String || value instanceof Number || value instanceof Boolean;
    DataType target = plain ? type(sqlType, scale) : null;
    if (target == null) {
      return value;
    }
    // 0.1f stands for 0.1, and not for its binary value.
    Object given = value instanceof Float number && target.kind().isNumeric()
        ? Double.valueOf(number.toString())
        : value;
    Object canonical = JavaObjects.toCanonical(given, ZoneOffset.UTC);
    if (canonical == null || (value instanceof Float && target.kind() == TypeKind.FLOAT)) {
      return value;
    }
    return switch (target.category()) {
      case TEXT -> value instanceof Float ? value.toString() : Values.toText(canonical);
      case BOOLEAN ->
        value instanceof Number number
            ? (Object) (number.doubleValue() != 0)
            : Values.cast(target, canonical);
      case TEMPORAL ->
        LocalDateTime.ofInstant((Instant) Values.assign(target, canonical), ZoneOffset.UTC);
      default -> Values.cast(target, canonical);
    };
  }

  /** Whether the escape CONVERT takes values of one JDBC type to another. */
  static boolean converts(int from, int to) {
    DataType source = type(from, null);
    DataType target = type(to, null);
    return source != null
        && target != null
        && (TypeInfo.isText(source)
            || TypeInfo.isText(target)
            || source.equals(DataType.TIMESTAMP) == target.equals(DataType.TIMESTAMP));
  }

  private static @Nullable DataType type(int sqlType, @Nullable Integer scale) {
    return switch (sqlType) {
      case Types.BIT, Types.BOOLEAN -> DataType.BOOLEAN;
      case Types.TINYINT -> DataType.of(TypeKind.TINYINT);
      case Types.SMALLINT -> DataType.of(TypeKind.SMALLINT);
      case Types.INTEGER -> DataType.INTEGER;
      case Types.BIGINT -> DataType.BIGINT;
      case Types.REAL -> DataType.of(TypeKind.FLOAT);
      case Types.FLOAT, Types.DOUBLE -> DataType.DOUBLE;
      case Types.DECIMAL, Types.NUMERIC ->
        scale == null
            ? DataType.DECIMAL
            : new DataType(TypeKind.DECIMAL, DataType.MAX_DECIMAL_DIGITS, scale);
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR -> DataType.VARCHAR;
      case Types.DATE, Types.TIME, Types.TIMESTAMP -> DataType.TIMESTAMP;
      default -> null;
    };
  }
}
