package io.bennu.bench.client;

import static io.bennu.bench.client.Digest.Read.COMPUTED_DOUBLE;
import static io.bennu.bench.client.Digest.Read.STORED_DOUBLE;
import static io.bennu.bench.client.Digest.Read.TEXT;
import static io.bennu.bench.client.Digest.Read.TIME;
import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Digest.Read;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** The queries that read all or much of the table. */
record Scans(Arena arena) {
  private static final int FETCH_SIZE = 10_000;

  Query filter() {
    return query(
        "SELECT COUNT(*), SUM(sent) FROM %s WHERE cpu > 90 AND latency < 500", WHOLE, WHOLE);
  }

  /** Also the scan after the load, after the update and in the past: the update changes its sum. */
  Query groupByKey() {
    return query(
        "SELECT service, COUNT(*), SUM(sent), SUM(cpu) FROM %s GROUP BY service ORDER BY service",
        TEXT, WHOLE, WHOLE, COMPUTED_DOUBLE);
  }

  Query manyGroups() {
    return query(
        "SELECT user_id, COUNT(*), SUM(sent) FROM %s GROUP BY user_id", WHOLE, WHOLE, WHOLE);
  }

  Query topN() {
    return query(
        "SELECT region, host, service, ts, heap FROM %s"
            + " ORDER BY heap DESC, region, host, service, ts LIMIT 10",
        TEXT, TEXT, TEXT, TIME, WHOLE);
  }

  Query like() {
    return query("SELECT COUNT(*) FROM %s WHERE message LIKE '%%timeout%%'", WHOLE);
  }

  Query join() {
    return query(
        "SELECT o.team, COUNT(*), SUM(m.sent) FROM %s m JOIN %s o ON m.host = o.host"
            + " GROUP BY o.team ORDER BY o.team",
        TEXT, WHOLE, WHOLE);
  }

  Query quarter() {
    return query(
        "SELECT host, service, ts, cpu, sent, status FROM %s WHERE region = 'africa'",
        TEXT, TEXT, TIME, STORED_DOUBLE, WHOLE, TEXT);
  }

  Measurement median(Query query) throws SQLException {
    return median(arena.connection(), query, arena.box());
  }

  Measurement once(Query query) throws SQLException {
    return median(arena.connection(), query, Duration.ZERO);
  }

  static Measurement median(Connection connection, Query query, Duration box) throws SQLException {
    return Timing.median(box, (n, digest) -> {
      try (Statement statement = connection.createStatement()) {
        statement.setFetchSize(FETCH_SIZE);
        digest.add(query, statement.executeQuery(query.sql()));
      }
    });
  }

  private Query query(String template, Read... columns) {
    return Query.of(template.formatted(arena.metrics().name(), arena.owners().name()), columns);
  }
}
