package io.bennu.bench.client;

import static io.bennu.bench.client.Digest.Read.STORED_DOUBLE;
import static io.bennu.bench.client.Digest.Read.TEXT;
import static io.bennu.bench.client.Digest.Read.TIME;
import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Timing.Run;
import io.bennu.bench.dialect.Dialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Reads by key, each at a uniformly random place in the table. */
final class Lookups {
  /** One of this class's operations. */
  interface Kind {
    Measurement measure(Lookups lookups) throws SQLException;
  }

  private interface Binder {
    void bind(PreparedStatement statement, int row) throws SQLException;
  }

  private interface RowCall {
    void run(int row, Digest digest) throws SQLException;
  }

  private static final int CLIENTS = Timing.CLIENTS;
  private static final int SETTLING_STREAM = 31;
  private static final int RANGE_ROWS = 100;
  private static final int SKIP_HOSTS = 10;
  private static final int SKIP_MINUTES = 5;
  private static final String IN_SERIES = " WHERE region = ? AND host = ? AND service = ?";

  private final Dialect dialect;
  private final Connection connection;
  private final Dataset data;
  private final String table;
  private final Duration box;
  private final String selectRow;
  private final Query get;

  /** The first of this operation's streams of random rows: one per client, then its warm-up's. */
  private final int stream;

  /** Each {@code turn}, from 0, reads other rows than the turns before it left in the caches. */
  Lookups(Arena arena, int turn) {
    dialect = arena.dialect();
    connection = arena.connection();
    data = arena.data();
    table = arena.metrics().name();
    box = arena.box();
    stream = SETTLING_STREAM + 1 + 2 * CLIENTS * turn;
    selectRow = "SELECT cpu, heap, latency, sent, user_id, status, message FROM " + table;
    String sql = selectRow + IN_SERIES + " AND ts = ?";
    get = Query.of(sql, STORED_DOUBLE, WHOLE, WHOLE, WHOLE, WHOLE, TEXT, TEXT);
  }

  /**
   * Warms the caches, and a server's JIT compiler, which needs far more calls than one box holds.
   */
  void settle() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(get.sql())) {
      Duration duration = box.multipliedBy(dialect.warmUpBoxes());
      repeat(duration, SETTLING_STREAM, execute(statement, get, data::bindKey));
    }
  }

  Measurement preparedOnce() throws SQLException {
    return prepared(get, data::bindKey);
  }

  Measurement preparedEachTime() throws SQLException {
    return measure((row, digest) -> {
      try (PreparedStatement statement = connection.prepareStatement(get.sql())) {
        data.bindKey(statement, row);
        digest.add(get, statement.executeQuery());
      }
    });
  }

  Measurement literals() throws SQLException {
    List<String> times = IntStream.rangeClosed(0, data.minutes())
        .mapToObj(minute -> dialect.literal(data.time(minute)))
        .toList();
    try (Statement statement = connection.createStatement()) {
      return measure((row, digest) -> {
        int host = data.hostOf(row);
        String sql = selectRow
            + (" WHERE region = '" + data.region(host) + "' AND host = '" + data.host(host))
            + ("' AND service = '" + data.service(row))
            + ("' AND ts = " + times.get(data.minuteOf(row)));
        digest.add(get, statement.executeQuery(sql));
      });
    }
  }

  Measurement concurrent() throws SQLException {
    return Timing.together(this::runClient);
  }

  Measurement range() throws SQLException {
    return prepared(inSeries(" AND ts BETWEEN ? AND ? ORDER BY ts"), (statement, row) -> {
      data.bindSeries(statement, row);
      bindMinutes(statement, 4, row, RANGE_ROWS);
    });
  }

  /** The order names the whole key, because H2 reads its index backwards only then. */
  Measurement latest() throws SQLException {
    return prepared(
        inSeries(" ORDER BY region DESC, host DESC, service DESC, ts DESC LIMIT 10"),
        data::bindSeries);
  }

  /** A range of hosts, two services on each, five minutes of each: 100 rows in 20 places. */
  Measurement skipScan() throws SQLException {
    String sql = ("SELECT host, service, ts, cpu FROM " + table)
        + " WHERE region = ? AND host BETWEEN ? AND ? AND service IN (?, ?)"
        + " AND ts BETWEEN ? AND ?";
    int span = Math.min((SKIP_HOSTS - 1) * Dataset.REGIONS.size(), data.hostCount() - 1);
    return prepared(Query.of(sql, TEXT, TEXT, TIME, STORED_DOUBLE), (statement, row) -> {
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

  private Run runClient(int client, Runnable warmedUp) throws SQLException {
    try (Connection own = dialect.connect();
        PreparedStatement statement = own.prepareStatement(get.sql())) {
      RowCall call = execute(statement, get, data::bindKey);
      warmUp(client, call);
      warmedUp.run();
      return time(client, call);
    }
  }

  private Measurement prepared(Query query, Binder binder) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      return measure(execute(statement, query, binder));
    }
  }

  private static RowCall execute(PreparedStatement statement, Query query, Binder binder) {
    return (row, digest) -> {
      binder.bind(statement, row);
      digest.add(query, statement.executeQuery());
    };
  }

  private Measurement measure(RowCall call) throws SQLException {
    warmUp(0, call);
    return time(0, call).mean();
  }

  private void warmUp(int client, RowCall call) throws SQLException {
    repeat(box.dividedBy(3), stream + CLIENTS + client, call);
  }

  private Run time(int client, RowCall call) throws SQLException {
    return repeat(box, stream + client, call);
  }

  private Run repeat(Duration duration, int rowStream, RowCall call) throws SQLException {
    return Timing.repeat(
        duration, (n, digest) -> call.run(data.random(n, rowStream, data.rows()), digest));
  }
}
