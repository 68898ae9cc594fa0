package io.bennu.bench.dialect;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** Apache Phoenix. Its durability is a setting of the HBase server, {@code hbase.wal.hsync}. */
final class PhoenixDialect extends WideColumnDialect {
  static final int FIRST_WARM_UP_BOXES = 100;

  private static final long LEAST_TELLING_BYTES = 20 << 20;

  PhoenixDialect(String url) {
    super(url);
  }

  @Override
  public int firstWarmUpBoxes() {
    return FIRST_WARM_UP_BOXES;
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
  public boolean has(Feature feature) {
    return feature == Feature.CELLS || feature == Feature.LOADER || feature == Feature.SPACE;
  }

  @Override
  public String indexHint(Table table, String column) {
    return "/*+ INDEX(%1$s %1$s_%2$s) */".formatted(table.name(), column);
  }

  @Override
  public String part(String unit, String column) {
    return unit + "(" + column + ")";
  }

  @Override
  public String translate(String column, char from, char to) {
    return "REGEXP_REPLACE(%s, '%s', '%s')".formatted(column, from, to);
  }

  @Override
  public long bytes(Connection connection, Table table, Path folder) throws SQLException {
    long bytes = new HBase(connection).compactedBytes(table.name().toUpperCase(Locale.ROOT));
    if (bytes < LEAST_TELLING_BYTES) {
      throw new Unable("HBase gives sizes only in whole MB");
    }
    return bytes;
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
