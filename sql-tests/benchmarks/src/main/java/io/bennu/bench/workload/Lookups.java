package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.STORED_DOUBLE;
import static io.bennu.bench.client.Digest.Read.TEXT;
import static io.bennu.bench.client.Digest.Read.TIME;
import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Calls;
import io.bennu.bench.client.Crowd;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Results;
import io.bennu.bench.dialect.Table;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;

/** Reads by key, each at a uniformly random place in the table of metrics. */
final class Lookups {
  static final Operation PREPARED = Operation.read("get, prepared once");
  private static final Operation REPREPARED =
      Operation.of("get, prepared each time", Kind.READ).floor(1, 0);
  private static final Operation LITERALS =
      Operation.of("get, literals", Kind.READ).floor(1, 0);
  private static final Operation CONCURRENT = Operation.of("get, 8 clients", Kind.READ);
  private static final Operation RANGE = Operation.read("range of 100 rows");
  private static final Operation LATEST = Operation.read("latest 10");
  private static final Operation SKIP_SCAN = Operation.read("skip scan");

  static final List<Operation> OPERATIONS =
      List.of(PREPARED, REPREPARED, LITERALS, CONCURRENT, RANGE, LATEST, SKIP_SCAN);

  private static final int CLIENTS = 8;
  private static final int FIRST_STREAM = 32;
  private static final int RANGE_ROWS = 100;
  private static final int SKIP_HOSTS = 10;
  private static final int SKIP_MINUTES = 5;
  private static final String IN_SERIES = " WHERE region = ? AND host = ? AND service = ?";

  private final Arena arena;
  private final MetricRows data;
  private final String table;
  private final String selectRow;
  private final Query get;

  Lookups(Arena arena, Table table, MetricRows data) {
    this.arena = arena;
    this.data = data;
    this.table = table.name();
    selectRow = "SELECT cpu, heap, latency, sent, user_id, status, message FROM " + table.name();
    String sql = selectRow + IN_SERIES + " AND ts = ?";
    get = Query.of(sql, STORED_DOUBLE, WHOLE, WHOLE, WHOLE, WHOLE, TEXT, TEXT);
  }

  void run(Results results) throws SQLException {
    if (results.wants(OPERATIONS)) {
      try (PreparedStatement statement = arena.connection().prepareStatement(get.sql())) {
        arena.firstTiming().reads(Calls.reading(statement, get, keys(PREPARED, 1)));
      }
    }
    results.measure(PREPARED, this::preparedOnce);
    results.measure(REPREPARED, this::preparedEachTime);
    results.measure(LITERALS, this::literals);
    results.measure(CONCURRENT, this::concurrent);
    results.measure(RANGE, this::range);
    results.measure(LATEST, this::latest);
    results.measure(SKIP_SCAN, this::skipScan);
  }

  Measurement preparedOnce() throws SQLException {
    return arena.calls().read(get, keys(PREPARED, 0));
  }

  private Measurement preparedEachTime() throws SQLException {
    Calls.Binder keys = keys(REPREPARED, 0);
    return arena.timing().reads((n, digest) -> {
      try (PreparedStatement statement = arena.connection().prepareStatement(get.sql())) {
        keys.bind(statement, n);
        digest.add(get, statement.executeQuery());
      }
    });
  }

  private Measurement literals() throws SQLException {
    List<String> times = IntStream.rangeClosed(0, data.minutes())
        .mapToObj(minute -> arena.dialect().literal(data.time(minute)))
        .toList();
    int stream = stream(LITERALS, 0);
    try (Statement statement = arena.connection().createStatement()) {
      return arena.timing().reads((n, digest) -> {
        int row = row(n, stream);
        int host = data.hostOf(row);
        String sql = selectRow
            + (" WHERE region = '" + data.region(host) + "' AND host = '" + data.host(host))
            + ("' AND service = '" + data.service(row))
            + ("' AND ts = " + times.get(data.minuteOf(row)));
        digest.add(get, statement.executeQuery(sql));
      });
    }
  }

  private Measurement concurrent() throws SQLException {
    try (Crowd crowd = new Crowd(arena.dialect())) {
      return crowd.measure(
          arena.timing(),
          crowd.add(
              CLIENTS,
              (own, client) ->
                  Calls.reading(own.prepareStatement(get.sql()), get, keys(CONCURRENT, client))));
    }
  }

  private Measurement range() throws SQLException {
    int stream = stream(RANGE, 0);
    return arena.calls().read(inSeries(" AND ts BETWEEN ? AND ? ORDER BY ts"), (statement, n) -> {
      int row = row(n, stream);
      data.bindSeries(statement, row);
      bindMinutes(statement, 4, row, RANGE_ROWS);
    });
  }

  /** The order names the whole key, because H2 reads its index backwards only then. */
  private Measurement latest() throws SQLException {
    Query query = inSeries(" ORDER BY region DESC, host DESC, service DESC, ts DESC LIMIT 10");
    int stream = stream(LATEST, 0);
    return arena.calls().read(query, (statement, n) -> data.bindSeries(statement, row(n, stream)));
  }

  /** A range of hosts, two services on each, five minutes of each: 100 rows in 20 places. */
  private Measurement skipScan() throws SQLException {
    String sql = ("SELECT host, service, ts, cpu FROM " + table)
        + " WHERE region = ? AND host BETWEEN ? AND ? AND service IN (?, ?)"
        + " AND ts BETWEEN ? AND ?";
    int span = Math.min((SKIP_HOSTS - 1) * MetricRows.REGIONS.size(), data.hostCount() - 1);
    int stream = stream(SKIP_SCAN, 0);
    return arena.calls().read(Query.of(sql, TEXT, TEXT, TIME, STORED_DOUBLE), (statement, n) -> {
      int row = row(n, stream);
      int firstHost = data.hostOf(row) % (data.hostCount() - span);
      statement.setString(1, data.region(firstHost));
      statement.setString(2, data.host(firstHost));
      statement.setString(3, data.host(firstHost + span));
      statement.setString(4, data.service(row));
      statement.setString(5, data.service(row + 3));
      bindMinutes(statement, 6, row, SKIP_MINUTES);
    });
  }

  private Query inSeries(String rest) {
    String sql = "SELECT ts, cpu, latency, status FROM " + table + IN_SERIES + rest;
    return Query.of(sql, TIME, STORED_DOUBLE, WHOLE, TEXT);
  }

  private void bindMinutes(PreparedStatement statement, int parameter, int row, int count)
      throws SQLException {
    int first = data.minuteOf(row) % (data.minutes() - count + 1);
    statement.setTimestamp(parameter, data.time(first));
    statement.setTimestamp(parameter + 1, data.time(first + count - 1));
  }

  private Calls.Binder keys(Operation operation, int client) {
    int stream = stream(operation, client);
    return (statement, n) -> data.bindKey(statement, row(n, stream));
  }

  /** Each reads other rows than those before it left in the caches. */
  private static int stream(Operation operation, int client) {
    return FIRST_STREAM + CLIENTS * OPERATIONS.indexOf(operation) + client;
  }

  private int row(long n, int stream) {
    return data.random(n, stream, data.rows());
  }
}
