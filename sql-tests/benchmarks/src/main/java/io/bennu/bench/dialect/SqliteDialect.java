package io.bennu.bench.dialect;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;

/** SQLite, with a write-ahead log and its rows stored in key order. */
final class SqliteDialect extends OnConflictDialect {
  private final boolean forced;

  SqliteDialect(String url, boolean forced) {
    super(url);
    this.forced = forced;
  }

  @Override
  Map<String, String> settings() {
    return Map.of(
        "journal_mode", "WAL",
        "synchronous", forced ? "FULL" : "NORMAL",
        "wal_autocheckpoint", "20000",
        "cache_size", "-1000000",
        "mmap_size", "2000000000",
        "temp_store", "MEMORY",
        "busy_timeout", "60000",
        "case_sensitive_like", "true",
        "jdbc.get_generated_keys", "false");
  }

  @Override
  String options() {
    return "WITHOUT ROWID";
  }

  /** The driver stores a timestamp as epoch milliseconds. */
  @Override
  public String literal(Timestamp time) {
    return Long.toString(time.getTime());
  }

  @Override
  List<String> maintenance(Table table) {
    return List.of("ANALYZE " + table.name(), "PRAGMA wal_checkpoint(TRUNCATE)");
  }

  @Override
  public boolean has(Feature feature) {
    return super.has(feature) || feature == Feature.SPACE;
  }

  /** It has one writer at a time. A lock here hands over sooner than its own, which sleeps. */
  @Override
  public synchronized void commit(Connection connection, Work work) throws SQLException {
    work.run();
  }

  @Override
  public String part(String unit, String column) {
    return "CAST(strftime('%s', %s / 1000, 'unixepoch') AS INTEGER)"
        .formatted(unit.equals("YEAR") ? "%Y" : "%m", column);
  }

  @Override
  public String translate(String column, char from, char to) {
    return "REPLACE(%s, '%s', '%s')".formatted(column, from, to);
  }

  @Override
  String type(Column column) {
    return column.type().equals("VARBINARY") ? "BLOB" : super.type(column);
  }

  @Override
  public long bytes(Connection connection, Table table, Path folder) throws SQLException {
    return number(connection, "SELECT SUM(pgsize) FROM dbstat WHERE name = '" + table.name() + "'");
  }
}
