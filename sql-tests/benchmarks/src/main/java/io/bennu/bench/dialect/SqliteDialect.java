package io.bennu.bench.dialect;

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
    return List.of("ANALYZE", "PRAGMA wal_checkpoint(TRUNCATE)");
  }
}
