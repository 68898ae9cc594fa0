package io.bennu.cli;

import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A column of a result, numbered from 1. */
public record ResultField(int index, String name, JDBCType type, String typeName) {
  public static List<ResultField> of(ResultSetMetaData columns) throws SQLException {
    List<ResultField> fields = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      fields.add(new ResultField(
          i,
          columns.getColumnLabel(i),
          JDBCType.valueOf(columns.getColumnType(i)),
          columns.getColumnTypeName(i)));
    }
    return fields;
  }

  public boolean isNumber() {
    return switch (type) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, REAL, FLOAT, DOUBLE, DECIMAL, NUMERIC -> true;
      default -> false;
    };
  }

  /** Whether its text is JSON, as that of an array is. */
  public boolean isJson() {
    return type == JDBCType.ARRAY || typeName.equals("JSON");
  }

  public boolean isBoolean() {
    return type == JDBCType.BOOLEAN;
  }
}
