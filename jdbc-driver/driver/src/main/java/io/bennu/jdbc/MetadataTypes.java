package io.bennu.jdbc;

import static java.sql.DatabaseMetaData.typeNullable;
import static java.sql.DatabaseMetaData.typePredBasic;
import static java.sql.DatabaseMetaData.typeSearchable;

import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.describe.Row;
import java.sql.Types;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;

/** The columns in which metadata results describe a type. */
final class MetadataTypes {
  private static final int MAX_BYTES_PER_CHARACTER = 4;

  private MetadataTypes() {}

  /** Adds the type of a column or a parameter. */
  static Row describe(Row row, DataType type) {
    boolean hasScale = switch (type.category()) {
      case INTEGER, TEMPORAL -> true;
      case DECIMAL -> type.precision() > 0;
      default -> false;
    };
    int precision = TypeInfo.precision(type);
    Integer scale = hasScale ? TypeInfo.scale(type) : null;
    long octets = Math.min(DataType.MAX_VALUE_BYTES, (long) MAX_BYTES_PER_CHARACTER * precision);
    return kind(row, type)
        .set("TYPE_ID", plainType(type))
        .set("COLUMN_SIZE", precision)
        .set("PRECISION", precision)
        .set("DECIMAL_DIGITS", scale)
        .set("SCALE", scale)
        .set("CHAR_OCTET_LENGTH", TypeInfo.isText(type) ? octets : null);
  }

  /** Phoenix's dialect for SQLAlchemy reads this, and fails on a code that it does not know. */
  private static int plainType(DataType type) {
    return switch (type.category()) {
      case BINARY -> Types.VARBINARY;
      case UUID, ARRAY -> Types.VARCHAR;
      default -> type.kind() == TypeKind.JSON ? Types.VARCHAR : type.kind().jdbcType();
    };
  }

  private static Row kind(Row row, DataType type) {
    Integer radix = type.kind().isNumeric() ? 10 : null;
    return row.set("DATA_TYPE", type.kind().jdbcType())
        .set("TYPE_NAME", type.name())
        .set("NUM_PREC_RADIX", radix)
        .set("RADIX", radix);
  }

  /** The rows of getTypeInfo: each type but the arrays. */
  static Stream<Row> all() {
    return Arrays.stream(TypeKind.values())
        .filter(kind -> kind != TypeKind.ARRAY)
        .map(DataType::of)
        .sorted(Comparator.comparingInt(type -> type.kind().jdbcType()))
        .map(MetadataTypes::typeInfo);
  }

  private static Row typeInfo(DataType type) {
    String prefix = switch (type.category()) {
      case TEXT, TEMPORAL, UUID -> "'";
      case BINARY -> "X'";
      default -> null;
    };
    String parameters = switch (type.category()) {
      case TEXT, BINARY -> type.kind() == TypeKind.JSON ? null : "length";
      case DECIMAL -> "precision,scale";
      default -> null;
    };
    boolean decimal = type.kind() == TypeKind.DECIMAL;
    return kind(new Row(), type)
        .set("PRECISION", TypeInfo.precision(type))
        .set("LITERAL_PREFIX", prefix)
        .set("LITERAL_SUFFIX", prefix == null ? null : "'")
        .set("CREATE_PARAMS", parameters)
        .set("NULLABLE", typeNullable)
        .set("CASE_SENSITIVE", TypeInfo.isText(type))
        .set("SEARCHABLE", TypeInfo.isText(type) ? typeSearchable : typePredBasic)
        .set("UNSIGNED_ATTRIBUTE", type.kind().signed() != type.kind())
        .set("FIXED_PREC_SCALE", decimal)
        .set("AUTO_INCREMENT", type.category() == TypeKind.Category.INTEGER)
        .set("MINIMUM_SCALE", TypeInfo.scale(type))
        .set("MAXIMUM_SCALE", decimal ? DataType.MAX_DECIMAL_DIGITS : TypeInfo.scale(type));
  }
}
