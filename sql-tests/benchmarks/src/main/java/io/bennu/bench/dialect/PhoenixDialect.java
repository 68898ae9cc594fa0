package io.bennu.bench.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Apache Phoenix. Its durability is a setting of the HBase server, {@code hbase.wal.hsync}. */
final class PhoenixDialect extends WideColumnDialect {
  PhoenixDialect(String url) {
    super(url);
  }

  @Override
  public int warmUpBoxes() {
    return 30;
  }

  /** A cached schema, guideposts that spread a scan over the cores, and one version of the past. */
  @Override
  String options() {
    return "UPDATE_CACHE_FREQUENCY=900000, GUIDE_POSTS_WIDTH=50000000, VERSIONS=2";
  }

  @Override
  public String update(Table table, String column, String value, String condition) {
    return "UPSERT INTO %1$s (%2$s, %3$s) SELECT %2$s, %4$s FROM %1$s WHERE %5$s"
        .formatted(table.name(), table.key(), column, value, condition);
  }

  @Override
  public Set<Suite> suites() {
    return Set.of(Suite.COMMON, Suite.CELLS);
  }

  @Override
  public CellClient cells(Connection connection, String table) throws SQLException {
    return HBaseCells.create(new HBase(connection), table);
  }

  /** Phoenix has no SQL to flush a table. */
  @Override
  public void maintain(Connection connection, Table table) throws SQLException {
    new HBase(connection).administer("flush", table.name().toUpperCase(Locale.ROOT));
    super.maintain(connection, table);
  }

  @Override
  List<String> maintenance(Table table) {
    return List.of("UPDATE STATISTICS " + table.name());
  }
}
