package io.bennu.bench.dialect;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * H2. By default a commit waits in memory for up to half a second. {@code WRITE_DELAY=0} hands it
 * to the operating system, and only {@code CHECKPOINT SYNC} forces it to disk.
 */
final class H2Dialect extends Dialect {
  private final boolean forced;

  H2Dialect(String url, boolean forced) {
    super(url);
    this.forced = forced;
  }

  @Override
  Map<String, String> settings() {
    return Map.of(
        "WRITE_DELAY", "0",
        "CACHE_SIZE", "2000000",
        "MAX_MEMORY_ROWS", "10000000",
        "MAX_COMPACT_TIME", "0",
        "LOCK_TIMEOUT", "60000",
        "OPTIMIZE_REUSE_RESULTS", "0");
  }

  @Override
  public String upsert(Table table) {
    return "MERGE INTO " + table.withParameters();
  }

  @Override
  public void commit(Connection connection, Work work) throws SQLException {
    super.commit(connection, work);
    if (forced) {
      try (PreparedStatement statement = connection.prepareStatement("CHECKPOINT SYNC")) {
        statement.execute();
      }
    }
  }

  @Override
  List<String> maintenance(Table table) {
    return List.of("ANALYZE TABLE " + table.name());
  }

  @Override
  public boolean has(Feature feature) {
    return super.has(feature) || feature == Feature.TPCH || feature == Feature.SPACE;
  }

  @Override
  public void beforeManyTables(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET WRITE_DELAY 10000");
    }
  }

  /** H2 has a state of its own for a row that was changed meanwhile. */
  @Override
  boolean isConflict(SQLException e) {
    return super.isConflict(e) || "90131".equals(e.getSQLState());
  }

  /** Its live pages. H2 compacts the file itself only when it closes. */
  @Override
  public long bytes(Connection connection, Table table, Path folder) throws SQLException {
    return number(connection, "SELECT DISK_SPACE_USED('" + table.name() + "')");
  }
}
