package io.bennu.bench.dialect;

import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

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

  /**
   * Phoenix has no SQL to flush a table. HBase's admin is reached by name, as its jar is not ours.
   */
  @Override
  public void maintain(Connection connection, Table table) throws SQLException {
    try {
      Object services = Class.forName("org.apache.phoenix.jdbc.PhoenixConnection")
          .getMethod("getQueryServices")
          .invoke(connection);
      Class<?> names = Class.forName("org.apache.hadoop.hbase.TableName");
      Object name = names
          .getMethod("valueOf", String.class)
          .invoke(null, table.name().toUpperCase(Locale.ROOT));
      try (Closeable admin =
          (Closeable) Class.forName("org.apache.phoenix.query.ConnectionQueryServices")
              .getMethod("getAdmin")
              .invoke(services)) {
        Class.forName("org.apache.hadoop.hbase.client.Admin")
            .getMethod("flush", names)
            .invoke(admin, name);
      }
    } catch (ReflectiveOperationException | IOException e) {
      throw new SQLException("Cannot flush " + table.name(), e);
    }
    super.maintain(connection, table);
  }

  @Override
  List<String> maintenance(Table table) {
    return List.of("UPDATE STATISTICS " + table.name());
  }
}
