package io.bennu.cli;

import static java.util.stream.Collectors.joining;

import io.bennu.api.error.SqlError;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The table that a file is loaded into, and how the file's first row relates to its columns. */
record LoadTarget(String table, List<TableColumn> columns) {
  private static final String NAME = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|(?:\"[^\"]++\")++)";
  private static final Pattern TABLE_NAME = Pattern.compile(NAME + "(?:\\." + NAME + ")?");

  /** The table is named as in SQL: with a schema if it has one, and in quotes to keep its case. */
  static LoadTarget find(Connection connection, String table) throws SQLException {
    if (!TABLE_NAME.matcher(table).matches()) {
      throw SqlError.SYNTAX.with(
          table + " is not a table name. Write NAME, SCHEMA.NAME or, as in SQL, \"Any name\".");
    }
    try (Statement statement = connection.createStatement();
        ResultSet empty = statement.executeQuery("SELECT * FROM " + table + " LIMIT 0")) {
      return new LoadTarget(table, describe(connection, empty.getMetaData()));
    }
  }

  /** The result names the table as it is stored; only the catalog knows the families. */
  private static List<TableColumn> describe(Connection connection, ResultSetMetaData result)
      throws SQLException {
    DatabaseMetaData catalog = connection.getMetaData();
    String schema = literalPattern(result.getSchemaName(1));
    List<TableColumn> columns = new ArrayList<>();
    try (ResultSet rows =
        catalog.getColumns(null, schema, literalPattern(result.getTableName(1)), "%")) {
      while (rows.next()) {
        columns.add(new TableColumn(
            rows.getString("COLUMN_FAMILY"),
            rows.getString("COLUMN_NAME"),
            JDBCType.valueOf(rows.getInt("DATA_TYPE"))));
      }
    }
    return columns;
  }

  private static String literalPattern(String name) {
    return name.replaceAll("[\\\\%_]", "\\\\$0");
  }

  /** How well a first row suits the table: 2 as a header, 1 as data, and 0 as neither. */
  int fit(CsvRow row) {
    if (isWholeHeader(row)) {
      return 2;
    }
    return row.filled() <= columns.size() && row.fields().size() >= columns.size() ? 1 : 0;
  }

  /**
   * Whether to read a first row as a header. A value may happen to equal a column's name, so a row
   * with only a few names is data, provided that a type would refuse it if it were a header.
   */
  boolean isHeader(CsvRow row) {
    int named = namedColumns(row);
    return named > 0
        && (2 * named >= row.filled() || columns.stream().allMatch(TableColumn::isText));
  }

  boolean isWholeHeader(CsvRow row) {
    return row.filled() > 0 && namedColumns(row) == row.filled();
  }

  /** The column for each field of a header. */
  List<TableColumn> columnsOf(CsvRow header) {
    List<TableColumn> chosen = new ArrayList<>();
    for (int i = 0; i < header.filled(); i++) {
      String name = header.text(i);
      List<TableColumn> found = named(name);
      if (found.isEmpty()) {
        throw SqlError.UNKNOWN_COLUMN.with(
            "The header has '%s', but the columns of %s are %s. If the row is data, add --no-header."
                .formatted(name, table, TableColumn.names(columns)));
      }
      if (found.size() > 1) {
        throw SqlError.AMBIGUOUS_COLUMN.with(
            "'%s' in the header names more than one column. Write it as FAMILY.COLUMN, in its case."
                .formatted(name));
      }
      if (chosen.contains(found.get(0))) {
        throw SqlError.AMBIGUOUS_COLUMN.with("'%s' is twice in the header.".formatted(name));
      }
      chosen.add(found.get(0));
    }
    return chosen;
  }

  String upsert(List<TableColumn> chosen) {
    return "UPSERT INTO %s (%s) VALUES (%s)"
        .formatted(
            table,
            chosen.stream().map(TableColumn::sql).collect(joining(", ")),
            String.join(", ", Collections.nCopies(chosen.size(), "?")));
  }

  private int namedColumns(CsvRow row) {
    return (int) IntStream.range(0, row.filled())
        .filter(i -> !named(row.text(i)).isEmpty())
        .count();
  }

  /** The columns with exactly this name, or else those that differ in case and spacing alone. */
  private List<TableColumn> named(String name) {
    List<TableColumn> exact = spelt(name::equals);
    String folded = fold(name);
    return exact.isEmpty() ? spelt(spelling -> fold(spelling).equals(folded)) : exact;
  }

  private List<TableColumn> spelt(Predicate<String> matches) {
    return columns.stream()
        .filter(column -> column.spellings().anyMatch(matches))
        .toList();
  }

  private static String fold(String name) {
    return name.strip().toUpperCase(Locale.ROOT).replace(' ', '_').replace('-', '_');
  }
}
