package io.bennu.planner.function;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.planner.calcite.CalciteTypes;
import java.time.Instant;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * The types in which values pass to and from Calcite's functions. Each has the same name in Bennu
 * and in Calcite. Times pass as milliseconds.
 */
enum CalciteValue {
  BOOLEAN,
  INTEGER,
  BIGINT,
  DOUBLE,
  DECIMAL,
  VARCHAR,
  VARBINARY,
  TIMESTAMP;

  static CalciteValue of(DataType type) {
    return switch (type.category()) {
      case BOOLEAN -> BOOLEAN;
      case INTEGER -> type.maxLong() > Integer.MAX_VALUE ? BIGINT : INTEGER;
      case FLOATING -> DOUBLE;
      case DECIMAL -> DECIMAL;
      case TEXT, UUID, ARRAY -> VARCHAR;
      case BINARY -> VARBINARY;
      case TEMPORAL -> TIMESTAMP;
    };
  }

  static CalciteValue ofResult(String function, RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case BOOLEAN -> BOOLEAN;
      case TINYINT, SMALLINT, INTEGER -> INTEGER;
      case BIGINT -> BIGINT;
      case REAL, FLOAT, DOUBLE -> DOUBLE;
      case DECIMAL -> DECIMAL;
      case CHAR, VARCHAR -> VARCHAR;
      case BINARY, VARBINARY -> VARBINARY;
      case TIMESTAMP -> TIMESTAMP;
      default ->
        throw SqlError.UNSUPPORTED.with(
            "Function " + function + " gives a " + type + ", which is not supported.");
    };
  }

  DataType dataType() {
    return DataType.of(TypeKind.valueOf(name()));
  }

  RelDataType type() {
    RelDataTypeFactory factory = CalciteTypes.FACTORY;
    SqlTypeName calciteName = SqlTypeName.valueOf(name());
    return switch (this) {
      case DECIMAL ->
        factory.createSqlType(
            calciteName, DataType.MAX_DECIMAL_DIGITS, DataType.MAX_DECIMAL_DIGITS / 2);
      case TIMESTAMP -> factory.createSqlType(calciteName, 3);
      default -> factory.createSqlType(calciteName);
    };
  }

  Object toCalcite(Object value) {
    return switch (this) {
      case INTEGER -> (Object) Math.toIntExact((Long) value);
      case DECIMAL -> value instanceof Long ? Values.assign(DataType.DECIMAL, value) : value;
      case VARBINARY -> new ByteString((byte[]) value);
      case TIMESTAMP -> (Object) ((Instant) value).toEpochMilli();
      default -> value;
    };
  }

  Object fromCalcite(Object value) {
    return switch (this) {
      case INTEGER, BIGINT -> (Object) ((Number) value).longValue();
      case DOUBLE -> (Object) ((Number) value).doubleValue();
      case VARBINARY -> ((ByteString) value).getBytes();
      case TIMESTAMP -> Instant.ofEpochMilli(((Number) value).longValue());
      default -> value;
    };
  }
}
