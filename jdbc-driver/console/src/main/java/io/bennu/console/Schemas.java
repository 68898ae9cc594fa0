package io.bennu.console;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlNames;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the schema browser shows. */
final class Schemas {
  static final int MAX_LISTED = 500;

  private static final String SYSTEM_TABLE = "SYSTEM TABLE";

  /** @param sql the name as SQL has it */
  record Entry(String schema, String name, String type, String sql) {}

  record Listing(List<Entry> tables, boolean more) {}

  /** @param keyPart from 1, or 0 outside the key */
  record Column(
      String name,
      String sql,
      String type,
      String kind,
      String family,
      int keyPart,
      boolean nullable,
      @Nullable String fallback) {}

  record Description(
      String sql,
      List<Column> columns,
      Grid families,
      Grid indexes,
      @Nullable String definition) {}

  private Schemas() {}

  /**
   * The tables and views whose whole name holds the text, in any letter case. The system's come
   * last.
   */
  static Listing list(Line line, String search) throws SQLException {
    String wanted = search.strip().toUpperCase(Locale.ROOT);
    List<Entry> found = new ArrayList<>();
    try (ResultSet tables = line.connection()
        .getMetaData()
        .getTables(null, null, "%", new String[] {"TABLE", "VIEW", SYSTEM_TABLE})) {
      while (tables.next()) {
        String schema = requireNonNullElse(tables.getString("TABLE_SCHEM"), "");
        String name = tables.getString("TABLE_NAME");
        if ((schema + "." + name).toUpperCase(Locale.ROOT).contains(wanted)) {
          found.add(
              new Entry(schema, name, tables.getString("TABLE_TYPE"), SqlNames.name(schema, name)));
        }
      }
    }
    found.sort(Comparator.comparing((Entry entry) -> entry.type().equals(SYSTEM_TABLE))
        .thenComparing(Entry::schema)
        .thenComparing(Entry::name));
    return new Listing(
        found.subList(0, Math.min(MAX_LISTED, found.size())), found.size() > MAX_LISTED);
  }

  static Description describe(Line line, Target target) throws SQLException {
    List<Column> columns = columns(line, target);
    return new Description(
        target.sqlName(),
        columns,
        about(line, target, "column_family, history, versions, ttl", "column_families"),
        about(line, target, "index_name, index_state, index_definition", "indexes"),
        definition(line, target));
  }

  /** In the order of {@code SELECT *}. Never empty. */
  static List<Column> columns(Line line, Target target) throws SQLException {
    List<Column> columns = new ArrayList<>();
    try (ResultSet row = line.connection()
        .getMetaData()
        .getColumns(null, exactly(target.schema()), exactly(target.name()), "%")) {
      while (row.next()) {
        String name = row.getString("COLUMN_NAME");
        columns.add(new Column(
            name,
            SqlNames.name(name),
            type(row),
            Grid.kind(row.getInt("DATA_TYPE")),
            requireNonNullElse(row.getString("COLUMN_FAMILY"), ""),
            row.getInt("KEY_SEQ"),
            !"NO".equals(row.getString("IS_NULLABLE")),
            row.getString("COLUMN_DEF")));
      }
    }
    if (columns.isEmpty()) {
      throw SqlError.UNKNOWN_TABLE.with("There is no table or view " + target.sqlName()
          + " that you may see. Choose one from the list.");
    }
    return columns;
  }

  private static String type(ResultSet column) throws SQLException {
    String name = column.getString("TYPE_NAME");
    int size = column.getInt("COLUMN_SIZE");
    if (size == 0 || size >= DataType.MAX_VALUE_BYTES) {
      return name;
    }
    return switch (name) {
      case "CHAR", "VARCHAR", "BINARY", "VARBINARY" -> name + "(" + size + ")";
      case "DECIMAL" -> name + "(" + size + "," + column.getInt("DECIMAL_DIGITS") + ")";
      default -> name;
    };
  }

  /** The key's columns in its order. */
  static List<Column> key(List<Column> columns) {
    return columns.stream()
        .filter(column -> column.keyPart() > 0)
        .sorted(Comparator.comparingInt(Column::keyPart))
        .toList();
  }

  private static String exactly(String name) {
    return name.replaceAll("[\\\\%_]", "\\\\$0");
  }

  private static Grid about(Line line, Target target, String columns, String systemTable)
      throws SQLException {
    return line.query(
        "SELECT %s FROM information_schema.%s WHERE table_schema = ? AND table_name = ?"
            .formatted(columns, systemTable),
        List.of(target.schema(), target.name()),
        rows -> Grid.read(rows, Editor.MAX_ROWS, new Grid.Room()));
  }

  /** Null if the user may not see it, or there is none. */
  static @Nullable String definition(Line line, Target target) throws SQLException {
    List<String> statements = line.queryIfAllowed(
        "SHOW CREATE TABLE " + target.sqlName(), List.of(), Line.each(row -> row.getString(1)));
    return statements == null ? null : String.join(";\n", statements);
  }
}
