package io.bennu.bench.dialect;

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
    return List.of("VACUUM " + table.name(), "ANALYZE", "CHECKPOINT");
  }
}
