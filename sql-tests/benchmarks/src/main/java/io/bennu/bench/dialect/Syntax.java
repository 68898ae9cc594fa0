package io.bennu.bench.dialect;

import java.sql.Timestamp;

/** The statements that databases spell differently, in standard SQL. */
public abstract class Syntax {
  public String create(Table table) {
    return "CREATE TABLE %s (%s, CONSTRAINT %s_pk PRIMARY KEY (%s)) %s"
        .formatted(table.name(), table.each(this::define), table.name(), table.key(), options());
  }

  /** The quickest statement that writes a row known to be new. */
  public String insert(Table table) {
    return "INSERT INTO " + table.withParameters();
  }

  public String upsert(Table table) {
    return ("MERGE INTO %s t USING (VALUES (%s)) s (%s) ON (%s) WHEN MATCHED THEN UPDATE SET %s"
            + " WHEN NOT MATCHED THEN INSERT VALUES (%s)")
        .formatted(
            table.name(),
            table.each(column -> "CAST(? AS " + type(column) + ")"),
            table.each(Column::name),
            table.eachKey(column -> "t." + column.name() + " = s." + column.name(), " AND "),
            table.eachValue(column -> column.name() + " = s." + column.name()),
            table.each(column -> "s." + column.name()));
  }

  /** Adds one to a column of the row with the given key, which has one part, or makes that row. */
  public String increment(Table table, String column) {
    return ("MERGE INTO %1$s t USING (VALUES (CAST(? AS BIGINT))) s (k) ON (t.%2$s = s.k)"
            + " WHEN MATCHED THEN UPDATE SET %3$s = t.%3$s + 1"
            + " WHEN NOT MATCHED THEN INSERT (%2$s, %3$s) VALUES (s.k, 1)")
        .formatted(table.name(), table.key(), column);
  }

  /** An index on a column that also holds another, so that a lookup need not read the table. */
  public String createIndex(Table table, String column, String covered) {
    return "CREATE INDEX %1$s_%2$s ON %1$s %3$s"
        .formatted(table.name(), column, indexed(table, column, covered));
  }

  String indexed(Table table, String column, String covered) {
    return "(" + column + ", " + covered + ")";
  }

  public String update(Table table, String column, String value, String condition) {
    return "UPDATE %s SET %s = %s WHERE %s".formatted(table.name(), column, value, condition);
  }

  public String literal(Timestamp time) {
    return "TIMESTAMP '" + time + "'";
  }

  /** For a table that stays empty. Where the key can be left out, it is made far sooner. */
  public String createEmpty(Table table) {
    return "CREATE TABLE %s (%s)".formatted(table.name(), table.each(this::define));
  }

  /** For a database without salt, the same as {@link #create}. */
  public String createSalted(Table table) {
    return create(table);
  }

  /** Sets one column of an existing row. The parameters are the value, and then the key. */
  public String set(Table table, String column) {
    return update(table, column, "?", table.eachKey(key -> key.name() + " = ?", " AND "));
  }

  /** Copies the rows of a query, which gives every column, into an empty table. */
  public String copy(Table table, String query) {
    return "INSERT INTO " + table.name() + " " + query;
  }

  /** What follows {@code SELECT} if the planner must be told to use the index on a column. */
  public String indexHint(Table table, String column) {
    return "";
  }

  /** The {@code YEAR} or {@code MONTH} of a timestamp, as a number. */
  public String part(String unit, String column) {
    return "EXTRACT(" + unit + " FROM " + column + ")";
  }

  /** Replaces a character, which has no meaning in a pattern, with another. */
  public String translate(String column, char from, char to) {
    return "TRANSLATE(%s, '%s', '%s')".formatted(column, from, to);
  }

  /** What follows the columns in {@code CREATE TABLE}. */
  String options() {
    return "";
  }

  String define(Column column) {
    return column.name() + " " + type(column) + (column.isKey() ? " NOT NULL" : "");
  }

  String type(Column column) {
    return column.type().equals("DOUBLE") ? "DOUBLE PRECISION" : column.type();
  }
}
