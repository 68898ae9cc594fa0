package io.bennu.bench.dialect;

import java.util.List;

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
  public List<String> maintenance(Table table) {
    return List.of("UPDATE STATISTICS " + table.name());
  }
}
