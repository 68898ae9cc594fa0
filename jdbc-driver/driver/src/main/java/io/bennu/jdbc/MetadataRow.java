package io.bennu.jdbc;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableName;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.jdbc.session.ResultShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row of a metadata result, by column name. What is not set is NULL. */
final class MetadataRow {
  private final Map<String, @Nullable Object> values = new HashMap<>();

  /** A row about a table. */
  static MetadataRow of(TableName table) {
    return new MetadataRow()
        .set("TABLE_SCHEM", table.schema().isEmpty() ? null : table.schema())
        .set("TABLE_NAME", table.name());
  }

  MetadataRow set(String column, @Nullable Object value) {
    values.put(column, value instanceof Number number ? (Object) number.longValue() : value);
    return this;
  }

  /** Sets the columns that describe a column's type. */
  MetadataRow type(Column column) {
    DataType type = column.type();
    boolean hasScale = switch (type.category()) {
      case INTEGER, TEMPORAL -> true;
      case DECIMAL -> type.precision() > 0;
      default -> false;
    };
    return set("COLUMN_NAME", column.name())
        .kind(type.kind())
        .set("COLUMN_SIZE", TypeInfo.precision(type))
        .set("DECIMAL_DIGITS", hasScale ? TypeInfo.scale(type) : null);
  }

  MetadataRow kind(TypeKind kind) {
    return set("DATA_TYPE", kind.jdbcType())
        .set("TYPE_NAME", kind.name())
        .set("NUM_PREC_RADIX", kind.isNumeric() ? 10 : null);
  }

  List<@Nullable Object> values(ResultShape shape) {
    List<@Nullable Object> row = new ArrayList<>();
    for (int i = 0; i < shape.width(); i++) {
      row.add(values.get(shape.column(i).label()));
    }
    return row;
  }
}
