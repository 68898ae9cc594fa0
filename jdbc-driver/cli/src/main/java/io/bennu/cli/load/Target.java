package io.bennu.cli.load;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The table or view that a file is loaded into. */
final class Target {
  /** Names are tried exactly, then in any case, and then by their letters and digits alone. */
  private static final List<UnaryOperator<String>> COMPARISONS =
      List.of(name -> name, Names::folded, Names::loose);

  private final String table;
  private final String schema;
  private final String storedName;

  private final List<TableColumn> columns;
  private final Map<List<Object>, Set<TableColumn>> bySpelling = new HashMap<>();

  private Target(Connection connection, String table, String schema, String storedName)
      throws SQLException {

    this.table = table;
    this.schema = schema;
    this.storedName = storedName;

    columns = describe(connection, schema, storedName);
    for (TableColumn column : columns) {
      for (UnaryOperator<String> form : COMPARISONS) {
        column
            .spellings()
            .forEach(name -> bySpelling
                .computeIfAbsent(List.of(form, form.apply(name)), key -> new LinkedHashSet<>())
                .add(column));
      }
    }
  }

  /** Empty if the table is to be created. It is an error if it exists then, or else does not. */
  static Optional<Target> find(Connection connection, String table, boolean create)
      throws SQLException {
    String schema;
    String name;
    // It is not run, so that a user who may only write the table can load it.
    try (PreparedStatement query = connection.prepareStatement("SELECT * FROM " + table)) {
      ResultSetMetaData columns = query.getMetaData();
      schema = columns.getSchemaName(1);
      name = columns.getTableName(1);
    } catch (SQLException e) {
      if (!SqlError.UNKNOWN_TABLE.sqlState().equals(e.getSQLState())) {
        throw e;
      } else if (create) {
        return Optional.empty();
      }
      throw SqlError.UNKNOWN_TABLE.with(e.getMessage() + " --create makes it from the file.", e);
    }
    if (create) {
      throw SqlError.TABLE_EXISTS.with(table + " exists. Leave out --create to load into it.");
    }
    return Optional.of(new Target(connection, table, schema, name));
  }

  private static List<TableColumn> describe(Connection connection, String schema, String name)
      throws SQLException {
    List<TableColumn> columns = new ArrayList<>();
    String dating = rowTimestamp(connection, schema, name);
    try (ResultSet rows =
        connection.getMetaData().getColumns(null, literal(schema), literal(name), "%")) {
      while (rows.next()) {
        columns.add(new TableColumn(
            rows.getString("COLUMN_FAMILY"),
            rows.getString("COLUMN_NAME"),
            typeOf(rows),
            rows.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls,
            rows.getInt("KEY_SEQ"),
            rows.getInt("KEY_SEQ") > 0 && rows.getString("COLUMN_NAME").equals(dating)));
      }
    }
    return columns;
  }

  /** The name of the table's ROW_TIMESTAMP column. The catalog does not give a view's. */
  private static @Nullable String rowTimestamp(Connection connection, String schema, String name)
      throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(
        "SELECT table_schem, column_name FROM SYSTEM.CATALOG WHERE table_name = ? AND is_row_timestamp")) {
      query.setString(1, name);
      try (ResultSet found = query.executeQuery()) {
        while (found.next()) {
          if (schema.equals(Objects.toString(found.getString(1), ""))) {
            return found.getString(2);
          }
        }
        return null;
      }
    }
  }

  /** Without the sizes of an array's elements, which the catalog does not give. */
  private static DataType typeOf(ResultSet column) throws SQLException {
    DataType type = TableColumn.type(column.getString("TYPE_NAME"));
    int size = column.getInt("COLUMN_SIZE");
    boolean sized = switch (type.category()) {
      case DECIMAL -> column.getObject("DECIMAL_DIGITS") != null;
      case TEXT, BINARY -> size < DataType.MAX_VALUE_BYTES;
      default -> false;
    };
    return sized ? new DataType(type.kind(), size, column.getInt("DECIMAL_DIGITS")) : type;
  }

  private static String literal(String name) {
    return name.replaceAll("[\\\\%_]", "\\\\$0");
  }

  /** As SQL spells it. */
  String table() {
    return table;
  }

  String schema() {
    return schema;
  }

  String storedName() {
    return storedName;
  }

  List<TableColumn> columns() {
    return columns;
  }

  List<String> names() {
    return columns.stream().map(TableColumn::name).toList();
  }

  /** The columns that a name may mean. */
  List<TableColumn> named(String name) {
    return COMPARISONS.stream()
        .map(form -> bySpelling.get(List.of(form, form.apply(name))))
        .filter(Objects::nonNull)
        .findFirst()
        .map(List::copyOf)
        .orElse(List.of());
  }
}
