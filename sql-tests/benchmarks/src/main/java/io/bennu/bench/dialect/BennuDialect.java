package io.bennu.bench.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Bennu, with its defaults. */
final class BennuDialect extends WideColumnDialect {
  private final boolean forced;

  BennuDialect(String url, boolean forced) {
    super(url);
    this.forced = forced;
  }

  @Override
  String options() {
    return forced ? "" : "DURABILITY='SYNC_WAL'";
  }

  @Override
  List<String> maintenance(Table table) {
    return List.of("COMPACT TABLE " + table.name(), "UPDATE STATISTICS " + table.name());
  }

  @Override
  public Set<Suite> suites() {
    return Set.of(Suite.values());
  }

  @Override
  public CellClient cells(Connection connection, String table) throws SQLException {
    return new BennuCells(connection, table, options());
  }
}
