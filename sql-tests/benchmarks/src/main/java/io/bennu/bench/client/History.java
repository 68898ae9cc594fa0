package io.bennu.bench.client;

import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** What old versions cost: each read is raced against the same read where there are none. */
final class History {
  private static final int ROWS_PER_SMALL_ROW = 50;
  private static final int OLD_VERSIONS = 100;
  private static final int FIRST_SCANS = 11;
  private static final int CHANGES = 1_000;
  private static final int CHANGES_PER_COMMIT = 100;

  /** A time, and the scan of the present that was made then. */
  private record Moment(Object time, Measurement scan) {}

  private final Arena arena;
  private final Connection connection;
  private final Table table;

  History(Arena arena) {
    this.arena = arena;
    connection = arena.connection();
    table = new Table(
        arena.prefix() + "history",
        List.of(
            Column.key("id", "BIGINT"),
            new Column("a", "kind", "BIGINT"),
            new Column("a", "amount", "BIGINT")));
  }

  void run(Results results) throws SQLException {
    int large = arena.data().rows();
    int small = large / ROWS_PER_SMALL_ROW;
    if (results.wantsAny(Operation.SCAN_FRESH, Operation.GET_DEEP)) {
      runDeep(results, small);
    }
    if (results.wantsAny(Operation.SCAN_REWRITTEN, Operation.SCAN_REWRITTEN_PAST)) {
      fill(large);
      String past = asOfLastCommit();
      Measurement then = scan("");
      results.measure(Operation.SCAN_REWRITTEN, () -> then);
      rewrite(large, 1);
      arena.dialect().maintain(connection, table);
      results.measure(Operation.SCAN_REWRITTEN_PAST, () -> same(scan(past), then));
    }
    results.measure(Operation.FEED_SMALL, () -> changes(small));
    results.measure(Operation.FEED_LARGE, () -> changes(large));
    arena.drop(table);
  }

  /** The amounts go up for half of the versions and then down, so the answers end as they began. */
  private void runDeep(Results results, int rows) throws SQLException {
    fill(rows);
    Measurement scan = scan("");
    Measurement get = get(rows);
    results.measure(Operation.SCAN_FRESH, () -> scan);
    results.measure(Operation.GET_FRESH, () -> get);
    List<Moment> moments = new ArrayList<>();
    for (int version = 0; version < OLD_VERSIONS / 2; version++) {
      rewrite(rows, 1);
      moments.add(new Moment(
          value("LAST_COMMIT_TIMESTAMP()"),
          Scans.median(connection, scanQuery(""), Duration.ZERO)));
    }
    for (int version = 0; version < OLD_VERSIONS / 2; version++) {
      rewrite(rows, -1);
    }
    arena.dialect().maintain(connection, table);
    results.measure(Operation.SCAN_DEEP, () -> same(scan(""), scan));
    results.measure(Operation.GET_DEEP, () -> same(get(rows), get));
    results.measure(Operation.SCAN_DEEP_PAST, () -> firstScans(moments));
  }

  /** The median of one scan at each of the last moments, after warming up on the others. */
  private Measurement firstScans(List<Moment> moments) throws SQLException {
    Query query = scanQuery("FOR SYSTEM_TIME AS OF ?");
    int warm = moments.size() - FIRST_SCANS;
    try (PreparedStatement scan = connection.prepareStatement(query.sql())) {
      Timing.repeat(arena.warmUp(), (n, digest) -> {
        scan.setObject(1, moments.get((int) (n % warm)).time());
        digest.add(query, scan.executeQuery());
      });
      List<Measurement> scans = new ArrayList<>();
      for (Moment moment : moments.subList(warm, moments.size())) {
        scan.setObject(1, moment.time());
        scans.add(same(
            Timing.median(Duration.ZERO, (n, digest) -> digest.add(query, scan.executeQuery())),
            moment.scan()));
      }
      double[] nanos = scans.stream().mapToDouble(Measurement::nanos).sorted().toArray();
      return new Measurement(nanos[FIRST_SCANS / 2], scans.get(0).answers());
    }
  }

  private static Measurement same(Measurement found, Measurement expected) throws SQLException {
    List<Answer> left = found.answers().get(0);
    List<Answer> right = expected.answers().get(0);
    int last = Math.min(left.size(), right.size()) - 1;
    WrongAnswer.unless(left.get(last).agreesWith(right.get(last)), "old versions changed it");
    return found;
  }

  private void fill(int rows) throws SQLException {
    arena.create(table);
    arena
        .dialect()
        .bulkLoad(
            connection,
            table,
            LongStream.range(0, rows)
                .mapToObj(id -> List.<Object>of(
                    id, arena.data().random(id, 1, 100), arena.data().random(id, 2, 1_000_000)))
                .iterator());
    arena.dialect().maintain(connection, table);
  }

  /** Writes every cell again, some rows at a time. */
  private void rewrite(int rows, int step) throws SQLException {
    int piece = 200_000;
    for (int first = 0; first < rows; first += piece) {
      arena.execute("UPDATE %s SET kind = kind, amount = amount + %d WHERE id >= %d AND id < %d"
          .formatted(table.name(), step, first, first + piece));
    }
  }

  private String asOfLastCommit() throws SQLException {
    return "FOR SYSTEM_TIME AS OF TIMESTAMP '" + value("LAST_COMMIT_TIMESTAMP()") + "'";
  }

  private Object value(String expression) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT " + expression)) {
      result.next();
      return result.getObject(1);
    }
  }

  private Query scanQuery(String time) {
    return Query.of(
        "SELECT kind, SUM(amount) FROM %s %s GROUP BY kind".formatted(table.name(), time),
        WHOLE,
        WHOLE);
  }

  private Measurement scan(String time) throws SQLException {
    Scans.median(connection, scanQuery(time), arena.warmUp());
    return Scans.median(connection, scanQuery(time), arena.box());
  }

  private Measurement get(int rows) throws SQLException {
    Query query =
        Query.of("SELECT kind, amount FROM " + table.name() + " WHERE id = ?", WHOLE, WHOLE);
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      Timing.Call get = (n, digest) -> {
        statement.setLong(1, arena.data().random(n, 0, rows));
        digest.add(query, statement.executeQuery());
      };
      Timing.repeat(arena.warmUp(), get);
      return Timing.repeat(arena.box(), get).mean();
    }
  }

  /** Changes that lie all over the table, read after they have been compacted into it. */
  private Measurement changes(int rows) throws SQLException {
    fill(rows);
    Object position = value("CHANGE_POSITION('" + table.name() + "')");
    try (PreparedStatement upsert = connection.prepareStatement(arena.dialect().upsert(table))) {
      for (int n = 0; n < CHANGES; n++) {
        upsert.setLong(1, n * 7_919L % rows);
        upsert.setLong(2, 0);
        upsert.setLong(3, -1L - n);
        upsert.addBatch();
        if (n % Math.min(rows, CHANGES_PER_COMMIT) == 0 || n == CHANGES - 1) {
          upsert.executeBatch();
        }
      }
    }
    arena.dialect().maintain(connection, table);
    Query query = Query.of(
        "SELECT id, old_amount, new_amount FROM TABLE(CHANGES('" + table.name() + "', ?))",
        WHOLE,
        WHOLE,
        WHOLE);
    try (PreparedStatement feed = connection.prepareStatement(query.sql())) {
      feed.setObject(1, position);
      Timing.Call read = (n, digest) -> {
        digest.add(query, feed.executeQuery());
        WrongAnswer.unless(digest.answer().rows() == CHANGES, "changes are missing");
      };
      Timing.median(arena.warmUp(), read);
      return Timing.median(arena.box(), read);
    }
  }
}
