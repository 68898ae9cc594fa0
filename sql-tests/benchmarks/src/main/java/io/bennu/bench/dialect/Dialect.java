package io.bennu.bench.dialect;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** Standard SQL with no tuning, for a database that has no subclass. */
public class Dialect {
  private static final int BULK_ROWS_PER_COMMIT = 20_000;

  private final String url;

  Dialect(String url) {
    this.url = url;
  }

  /** The dialect for a URL. If {@code forced}, each commit must reach the disk. */
  public static Dialect of(String url, boolean forced) {
    return switch (url.replaceFirst("^jdbc:(\\w+).*", "$1")) {
      case "bennu" -> new BennuDialect(url, forced);
      case "phoenix" -> new PhoenixDialect(url);
      case "h2" -> new H2Dialect(url, forced);
      case "sqlite" -> new SqliteDialect(url, forced);
      case "duckdb" -> new DuckDbDialect(url);
      case "postgresql" -> new PostgresDialect(url);
      default -> new Dialect(url);
    };
  }

  /** Opens a tuned connection in auto-commit mode. */
  public Connection connect() throws SQLException {
    return open(settings());
  }

  /** Opens a connection that reads the past, if {@link #hasTimeTravel}. */
  public Connection connectAt(long epochMillis) throws SQLException {
    return open(Map.of("CurrentSCN", Long.toString(epochMillis)));
  }

  public boolean hasTimeTravel() {
    return false;
  }

  public Set<Suite> suites() {
    return Set.of(Suite.COMMON);
  }

  /** Only for those that run {@link Suite#CELLS}. */
  public CellClient cells(Connection connection, String table) throws SQLException {
    throw new SQLException("It has no API for cells");
  }

  /** What an administrator would add to the tables of TPC-H. */
  public List<String> tpchTuning() {
    return List.of();
  }

  /** The length of the warm-up, in units of one operation's time. */
  public int warmUpBoxes() {
    return 6;
  }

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

  /** What an administrator would run after a load. */
  List<String> maintenance(Table table) {
    return List.of();
  }

  public void maintain(Connection connection, Table table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : maintenance(table)) {
        statement.execute(sql);
      }
    }
  }

  public String literal(Timestamp time) {
    return "TIMESTAMP '" + time + "'";
  }

  /** Does whatever else a commit needs to be as durable as asked. */
  public void afterCommit(Connection connection) throws SQLException {}

  /** Adds rows outside any timing, in the quickest way. */
  public void bulkLoad(Connection connection, Table table, Iterator<List<Object>> rows)
      throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement statement = connection.prepareStatement(insert(table))) {
      for (long count = 1; rows.hasNext(); count++) {
        List<Object> row = rows.next();
        for (int i = 0; i < row.size(); i++) {
          statement.setObject(i + 1, row.get(i));
        }
        statement.addBatch();
        if (count % BULK_ROWS_PER_COMMIT == 0 || !rows.hasNext()) {
          statement.executeBatch();
          connection.commit();
        }
      }
    } finally {
      connection.setAutoCommit(true);
    }
  }

  /** Connection properties. */
  Map<String, String> settings() {
    return Map.of();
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

  private Connection open(Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    Connection connection = DriverManager.getConnection(url, properties);
    connection.setAutoCommit(true);
    return connection;
  }
}
