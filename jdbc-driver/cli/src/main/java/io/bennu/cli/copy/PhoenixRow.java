package io.bennu.cli.copy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A row of one of Phoenix's system tables. A column that its version lacks reads as NULL. */
record PhoenixRow(Map<String, Object> values) {
  static List<PhoenixRow> readAll(Connection connection, String query) throws SQLException {
    List<PhoenixRow> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      ResultSetMetaData columns = result.getMetaData();
      while (result.next()) {
        Map<String, Object> values = new HashMap<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
          Object value = result.getObject(column);
          if (value != null) {
            values.put(columns.getColumnName(column), value);
          }
        }
        rows.add(new PhoenixRow(values));
      }
    }
    return rows;
  }

  boolean has(String column) {
    return values.containsKey(column);
  }

  /** Empty for NULL. */
  String text(String column) {
    return values.getOrDefault(column, "").toString();
  }

  /** 0 for NULL. */
  long number(String column) {
    return values.get(column) instanceof Number number ? number.longValue() : 0;
  }

  boolean is(String column) {
    return Boolean.TRUE.equals(values.get(column));
  }

  String tenant() {
    return text("TENANT_ID");
  }
}
