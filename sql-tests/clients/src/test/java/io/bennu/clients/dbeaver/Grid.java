package io.bennu.clients.dbeaver;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * DBeaver's data grid. As there, it is given only a query: the table and the key by which it saves
 * a row come from the driver's metadata.
 */
final class Grid {
  static final int PAGE = 200;

  private final Connection connection;
  private final Map<String, Integer> types = new LinkedHashMap<>();
  private final String table;
  private final List<String> key;
  final List<String> headers = new ArrayList<>();
  final List<Map<String, Object>> rows = new ArrayList<>();

  /** Scrolling runs the query again, and skips the rows that are already shown. */
  Grid(Connection connection, String query, int offset) throws SQLException {
    this.connection = connection;
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(offset + PAGE);
      statement.setFetchSize(PAGE);
      assertThat(statement.execute(query)).isTrue();
      ResultSet result = statement.getResultSet();
      ResultSetMetaData columns = result.getMetaData();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        describe(columns, i);
      }
      String schema = columns.getSchemaName(1);
      String name = columns.getTableName(1);
      table = schema.isEmpty() ? quote(name) : quote(schema) + "." + quote(name);
      key = Sql.rows(connection.getMetaData().getPrimaryKeys(null, schema, name), "COLUMN_NAME");
      for (int position = 0; result.next(); position++) {
        if (position >= offset) {
          rows.add(read(result));
        }
      }
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(-1);
      assertThat((Throwable) statement.getWarnings()).isNull();
    }
  }

  private void describe(ResultSetMetaData columns, int i) throws SQLException {
    types.put(columns.getColumnName(i), columns.getColumnType(i));
    assertThat(columns.getCatalogName(i)).isEmpty();
    assertThat(columns.getColumnDisplaySize(i)).isPositive();
    assertThat(columns.getPrecision(i)).isGreaterThanOrEqualTo(columns.getScale(i));
    headers.add(columns.getColumnLabel(i) + " " + columns.getColumnTypeName(i)
        + (columns.isNullable(i) == ResultSetMetaData.columnNoNulls ? " required" : "")
        + (columns.isAutoIncrement(i) ? " generated" : "")
        + (columns.isReadOnly(i) || !columns.isWritable(i) ? " read-only" : ""));
  }

  private Map<String, Object> read(ResultSet result) throws SQLException {
    Map<String, Object> row = new LinkedHashMap<>();
    for (String column : types.keySet()) {
      row.put(column, result.getObject(row.size() + 1));
    }
    return row;
  }

  int edit(int row, String column, Object value) throws SQLException {
    return saveByKey(
        "UPDATE " + table + " SET " + quote(column) + "=?",
        Collections.singletonMap(column, value),
        row);
  }

  int delete(int row) throws SQLException {
    return saveByKey("DELETE FROM " + table, Map.of(), row);
  }

  /** Returns the generated keys, with which the grid fills in the new row. */
  List<String> insert(Map<String, Object> values) throws SQLException {
    String sql = "INSERT INTO %s (%s) VALUES (%s)"
        .formatted(
            table,
            values.keySet().stream().map(Grid::quote).collect(joining(",")),
            String.join(",", Collections.nCopies(values.size(), "?")));
    try (PreparedStatement insert =
        connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS)) {
      assertThat(save(insert, List.copyOf(values.entrySet()))).isEqualTo(1);
      return Sql.rows(insert.getGeneratedKeys());
    }
  }

  private int saveByKey(String start, Map<String, Object> changes, int row) throws SQLException {
    List<Map.Entry<String, Object>> values = new ArrayList<>(changes.entrySet());
    StringJoiner sql = new StringJoiner(" AND ", start + " WHERE ", "");
    for (String part : key) {
      Object value = rows.get(row).get(part);
      sql.add(quote(part) + (value == null ? " IS NULL" : "=?"));
      if (value != null) {
        values.add(Map.entry(part, value));
      }
    }
    try (PreparedStatement statement = connection.prepareStatement(sql.toString())) {
      return save(statement, values);
    }
  }

  private int save(PreparedStatement statement, List<Map.Entry<String, Object>> values)
      throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      Map.Entry<String, Object> cell = values.get(i);
      if (cell.getValue() == null) {
        statement.setNull(i + 1, types.get(cell.getKey()));
      } else {
        statement.setObject(i + 1, cell.getValue());
      }
    }
    assertThat(statement.execute()).isFalse();
    return statement.getUpdateCount();
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
