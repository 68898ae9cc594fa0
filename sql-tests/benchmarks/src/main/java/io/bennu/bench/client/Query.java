package io.bennu.bench.client;

import java.util.List;

/** A statement, and how to read its result. */
public record Query(String sql, boolean ordered, List<Digest.Read> columns) {
  /** The order of the rows counts if the statement itself, not a part in brackets, has one. */
  public static Query of(String sql, Digest.Read... columns) {
    return new Query(sql, sql.lastIndexOf("ORDER BY") > sql.lastIndexOf(')'), List.of(columns));
  }
}
