package io.bennu.bench.client;

import io.bennu.bench.client.Digest.Read;
import java.util.List;

/** A statement, and how to read its result. */
record Query(String sql, boolean ordered, List<Read> columns) {
  static Query of(String sql, Read... columns) {
    return new Query(sql, sql.contains("ORDER BY"), List.of(columns));
  }
}
