package io.bennu.bench.workload;

import io.bennu.bench.client.Draws;
import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Table;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Seeded measurements of services on hosts. Each series (region, host, service) has one row a
 * minute, and rows are numbered in time order, so consecutive rows lie far apart in key order.
 * Making a row allocates nothing, so that a load times the database and not this class.
 */
final class MetricRows {
  static final List<String> REGIONS = List.of("africa", "america", "asia", "europe");
  static final List<String> SERVICES = List.of(
      "auth",
      "billing",
      "cache",
      "catalog",
      "checkout",
      "gateway",
      "mail",
      "media",
      "queue",
      "search");
  static final int USERS = 100_000;

  private static final int MAX_HOSTS = 200;
  private static final int MIN_ROWS_PER_HOST = 2_000;
  private static final int MESSAGES = 1 << 16;
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
  private static final List<String> STATUSES =
      List.of("ok", "ok", "ok", "ok", "ok", "cached", "slow", "failed");
  private static final List<String> WORDS = List.of(
      "accepted",
      "backend",
      "client",
      "closed",
      "disk",
      "expired",
      "flushed",
      "handshake",
      "index",
      "lookup",
      "moved",
      "opened",
      "request",
      "retry",
      "timeout",
      "upstream");

  private final int rows;
  private final Draws draws;
  private final int seriesCount;
  private final String[] hosts;
  private final Timestamp[] times;
  private final String[] messages = new String[MESSAGES];

  MetricRows(int rows, Draws draws) {
    this.rows = rows;
    this.draws = draws;
    int hostCount = Math.max(1, Math.min(MAX_HOSTS, rows / MIN_ROWS_PER_HOST));
    seriesCount = hostCount * SERVICES.size();
    hosts = IntStream.range(0, hostCount).mapToObj("host-%03d"::formatted).toArray(String[]::new);
    times = IntStream.rangeClosed(0, rows / seriesCount)
        .mapToObj(minute -> Timestamp.from(START.plusSeconds(60L * minute)))
        .toArray(Timestamp[]::new);
    for (int i = 0; i < MESSAGES; i++) {
      messages[i] = word(i, 20) + " " + word(i, 21) + " " + word(i, 22) + " #" + i;
    }
  }

  static Table metrics(String name) {
    return new Table(
        name,
        List.of(
            Column.key("region", "VARCHAR(16)"),
            Column.key("host", "VARCHAR(16)"),
            Column.key("service", "VARCHAR(16)"),
            Column.key("ts", "TIMESTAMP"),
            new Column("res", "cpu", "DOUBLE"),
            new Column("res", "heap", "BIGINT"),
            new Column("net", "latency", "INTEGER"),
            new Column("net", "sent", "BIGINT"),
            new Column("app", "user_id", "INTEGER"),
            new Column("app", "status", "VARCHAR(16)"),
            new Column("app", "message", "VARCHAR(64)")));
  }

  static Table owners(String name) {
    return new Table(
        name, List.of(Column.key("host", "VARCHAR(16)"), new Column("app", "team", "VARCHAR(16)")));
  }

  int rows() {
    return rows;
  }

  int hostCount() {
    return hosts.length;
  }

  /** The number of minutes for which every series has a row. */
  int minutes() {
    return rows / seriesCount;
  }

  int hostOf(int row) {
    return row % seriesCount / SERVICES.size();
  }

  int minuteOf(int row) {
    return row / seriesCount;
  }

  String region(int host) {
    return REGIONS.get(host % REGIONS.size());
  }

  String host(int host) {
    return hosts[host];
  }

  String service(int row) {
    return SERVICES.get(row % SERVICES.size());
  }

  Timestamp time(int minute) {
    return times[minute];
  }

  long sent(long sample) {
    return random(sample, 3, 1_000_000);
  }

  /** Binds the region, host and service of a row as parameters 1 to 3. */
  void bindSeries(PreparedStatement statement, int row) throws SQLException {
    int host = hostOf(row);
    statement.setString(1, region(host));
    statement.setString(2, host(host));
    statement.setString(3, service(row));
  }

  void bindKey(PreparedStatement statement, int row) throws SQLException {
    bindSeries(statement, row);
    statement.setTimestamp(4, time(minuteOf(row)));
  }

  /** Binds the key of {@code row} and the values of {@code sample}; a load makes the two equal. */
  void bindRow(PreparedStatement statement, int row, long sample) throws SQLException {
    bindKey(statement, row);
    statement.setDouble(5, cpu(sample));
    statement.setLong(6, heap(sample));
    statement.setInt(7, latency(sample));
    statement.setLong(8, sent(sample));
    statement.setInt(9, user(sample));
    statement.setString(10, status(sample));
    statement.setString(11, message(sample));
  }

  /** The values that {@link #bindRow} gives a loaded row. */
  List<Object> row(int row) {
    int host = hostOf(row);
    return List.of(
        region(host),
        host(host),
        service(row),
        time(minuteOf(row)),
        cpu(row),
        heap(row),
        latency(row),
        sent(row),
        user(row),
        status(row),
        message(row));
  }

  int random(long counter, int stream, int bound) {
    return draws.below(bound, counter, stream);
  }

  private double cpu(long sample) {
    return random(sample, 0, 10_000) / 100.0;
  }

  private long heap(long sample) {
    return 4096L * random(sample, 1, 1 << 22);
  }

  private int latency(long sample) {
    return random(sample, 2, 1_000);
  }

  private int user(long sample) {
    return random(sample, 4, USERS);
  }

  private String status(long sample) {
    return STATUSES.get(random(sample, 5, STATUSES.size()));
  }

  private String message(long sample) {
    return messages[random(sample, 6, MESSAGES)];
  }

  private String word(int message, int stream) {
    return WORDS.get(random(message, stream, WORDS.size()));
  }
}
