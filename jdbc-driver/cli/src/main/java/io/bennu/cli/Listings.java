package io.bennu.cli;

import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The queries behind the commands that describe a database. */
final class Listings {
  static final String SCHEMAS = """
      SELECT schema_name AS "SCHEMA" FROM information_schema.schemata ORDER BY 1""";

  /** One part of a name, as SQL writes it. */
  static final String NAME = "[\\p{L}_][\\p{L}\\p{N}_$]*+|(?:\"[^\"]++\")++";

  private static final Pattern TABLE_NAME = Pattern.compile("(?:(" + NAME + ")\\.)?(" + NAME + ")");

  private static final String COLUMNS = """
      SELECT c.column_name AS "COLUMN",
        c.data_type || CASE
          WHEN c.data_type LIKE '%%ARRAY' THEN ''
          WHEN c.character_maximum_length IS NOT NULL
            THEN '(' || CAST(c.character_maximum_length AS VARCHAR) || ')'
          WHEN c.data_type = 'DECIMAL' AND c.numeric_scale IS NOT NULL
            THEN '(' || CAST(c.numeric_precision AS VARCHAR) || ','
              || CAST(c.numeric_scale AS VARCHAR) || ')'
          ELSE '' END AS "TYPE",
        c.column_family AS "FAMILY", c.key_seq AS "KEY",
        c.is_nullable AS "NULLABLE", c.column_default AS "DEFAULT"
      FROM information_schema.columns c WHERE %1$s
      ORDER BY c.ordinal_position""";

  private Listings() {}

  /**
   * The pattern is as in {@code ILIKE}, with {@code *} for {@code %} too, and may have a schema.
   */
  static String tables(String pattern) {
    String like = SqlNames.text(pattern.isEmpty() ? "%" : pattern.replace('*', '%'));
    return """
        SELECT table_schema AS "SCHEMA", table_name AS "NAME",
          CASE table_type WHEN 'BASE TABLE' THEN 'TABLE' ELSE table_type END AS "TYPE"
        FROM information_schema.tables
        WHERE table_schema NOT IN ('SYSTEM', 'INFORMATION_SCHEMA')
          AND (table_name ILIKE %1$s OR table_schema || '.' || table_name ILIKE %1$s)
        ORDER BY 1, 2""".formatted(like);
  }

  static String columns(Connection connection, String table) throws SQLException {
    return COLUMNS.formatted(isAbout(connection, table));
  }

  /** Those of every table, if {@code table} is empty. */
  static String indexes(Connection connection, String table) throws SQLException {
    return """
        SELECT index_name AS "NAME", index_state AS "STATE", index_definition AS "DEFINITION"
        FROM information_schema.indexes WHERE %s ORDER BY table_schema, table_name, 1""".formatted(table.isEmpty() ? "TRUE" : isAbout(connection, table));
  }

  /** The name that a part stands for. */
  static String stored(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part.toUpperCase(Locale.ROOT);
  }

  /** The condition for the rows about a table, which must exist. */
  private static String isAbout(Connection connection, String table) throws SQLException {
    Matcher parts = TABLE_NAME.matcher(table);
    if (!parts.matches()) {
      throw SqlError.SYNTAX.with(
          table + " is not a table name. Write NAME, SCHEMA.NAME or, as in SQL, \"Any name\".");
    }
    String schema = parts.group(1) == null
        ? Objects.requireNonNullElse(connection.getSchema(), "")
        : stored(parts.group(1));
    String name = stored(parts.group(2));
    try (Statement statement = connection.createStatement()) {
      statement.execute("SELECT 1 FROM " + SqlNames.name(schema, name) + " LIMIT 0");
    }
    // The dot keeps an empty schema from being NULL, as it would be in Phoenix's mode.
    return "table_schema || '.' = %s AND table_name = %s"
        .formatted(SqlNames.text(schema + "."), SqlNames.text(name));
  }
}
