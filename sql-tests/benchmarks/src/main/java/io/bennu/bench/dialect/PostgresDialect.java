package io.bennu.bench.dialect;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** PostgreSQL's client side. Durability and memory are settings of the server. */
final class PostgresDialect extends OnConflictDialect {
  PostgresDialect(String url) {
    super(url);
  }

  @Override
  Map<String, String> settings() {
    return Map.of("reWriteBatchedInserts", "true");
  }

  @Override
  List<String> maintenance(Table table) {
    return List.of("VACUUM " + table.name(), "ANALYZE " + table.name(), "CHECKPOINT");
  }

  @Override
  public boolean has(Feature feature) {
    return super.has(feature)
        || feature == Feature.TPCH
        || feature == Feature.LOADER
        || feature == Feature.SPACE;
  }

  @Override
  String type(Column column) {
    return column.type().equals("VARBINARY") ? "BYTEA" : super.type(column);
  }

  @Override
  public long bytes(Connection connection, Table table, Path folder) throws SQLException {
    return number(connection, "SELECT pg_total_relation_size('" + table.name() + "')");
  }

  /** Without indexes on the foreign keys, its correlated subqueries take minutes. */
  @Override
  public List<String> tpchTuning() {
    return List.of(
        "CREATE INDEX ON lineitem (l_partkey, l_suppkey)",
        "CREATE INDEX ON lineitem (l_suppkey)",
        "CREATE INDEX ON orders (o_custkey)",
        "CREATE INDEX ON partsupp (ps_suppkey)",
        "CREATE INDEX ON customer (c_nationkey)",
        "CREATE INDEX ON supplier (s_nationkey)",
        "VACUUM ANALYZE");
  }

  @Override
  String indexed(Table table, String column, String covered) {
    return "(%s) INCLUDE (%s, %s)".formatted(column, covered, table.key());
  }
}
