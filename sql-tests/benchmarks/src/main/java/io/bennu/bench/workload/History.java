package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Draws;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Feature;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** What old versions cost: each read is raced against the same read where there are none. */
final class History {
  private static final Operation SCAN_FRESH = operation("scan with none");
  private static final Operation GET_FRESH = operation("get with none");
  private static final Operation SCAN_DEEP = operation("scan over 100");
  private static final Operation GET_DEEP = operation("get over 100");
  private static final Operation SCAN_DEEP_PAST = operation("scan as of the 50th");
  private static final Operation SCAN_LARGE = operation("scan of a large table");
  private static final Operation SCAN_LARGE_PAST = operation("before all changed");
  private static final Operation FEED_SMALL = operation("changes, small table");
  private static final Operation FEED_LARGE = operation("changes, large table");

  static final Suite SUITE = new Suite(
      "history",
      List.of(
          SCAN_FRESH,
          GET_FRESH,
          SCAN_DEEP,
          GET_DEEP,
          SCAN_DEEP_PAST,
          SCAN_LARGE,
          SCAN_LARGE_PAST,
          FEED_SMALL,
          FEED_LARGE),
      List.of(
          new Suite.Pair("History", SCAN_DEEP, SCAN_FRESH, 1.2),
          new Suite.Pair("History", GET_DEEP, GET_FRESH, 1.2),
          new Suite.Pair("History", SCAN_DEEP_PAST, SCAN_DEEP, 2),
          new Suite.Pair("History", SCAN_LARGE_PAST, SCAN_LARGE, 2)),
      (arena, results) -> new History(arena).run(results));

  private static final int MOST_SMALL_ROWS = 40_000;
  private static final int ROWS_PER_SMALL_ROW = 25;
  private static final int OLD_VERSIONS = 100;
  private static final int FIRST_SCANS = 11;
  private static final int CHANGES = 1_000;
  private static final int CHANGES_PER_COMMIT = 100;

  /** A time, and the scan of the present that was made then. */
  private record Moment(Object time, Measurement scan) {}

  private final Arena arena;
  private final Connection connection;
  private final Table table;

  private History(Arena arena) {
    this.arena = arena;
    connection = arena.connection();
    table = new Table(
        Arena.PREFIX + "history",
        List.of(
            Column.key("id", "BIGINT"),
            new Column("a", "kind", "BIGINT"),
            new Column("a", "amount", "BIGINT")));
  }

  private static Operation operation(String title) {
    return Operation.of("history, " + title, Kind.OWN, Feature.HISTORY);
  }

  private void run(Results results) throws SQLException {
    int large = arena.rows(2);
    int small = Math.min(MOST_SMALL_ROWS, arena.job().rows() / ROWS_PER_SMALL_ROW);
    if (results.wants(SCAN_FRESH, GET_FRESH, SCAN_DEEP, GET_DEEP, SCAN_DEEP_PAST)) {
      runDeep(results, small);
    }
    if (results.wants(SCAN_LARGE, SCAN_LARGE_PAST)) {
      fill(large);
      String past = asOfLastCommit();
      Measurement then = scan("");
      results.measure(SCAN_LARGE, () -> then);
      rewrite(large, 1);
      arena.maintain(table);
      results.measure(SCAN_LARGE_PAST, () -> same(scan(past), then));
    }
    results.measure(FEED_SMALL, () -> changes(small));
    results.measure(FEED_LARGE, () -> changes(large));
    arena.drop(table);
  }

  /** The amounts go up for half of the versions and then down, so the answers end as they began. */
  private void runDeep(Results results, int rows) throws SQLException {
    fill(rows);
    Measurement scan = scan("");
    Measurement get = get(rows);
    results.measure(SCAN_FRESH, () -> scan);
    results.measure(GET_FRESH, () -> get);
    List<Moment> moments = new ArrayList<>();
    for (int version = 0; version < OLD_VERSIONS / 2; version++) {
      rewrite(rows, 1);
      moments.add(new Moment(
          value("LAST_COMMIT_TIMESTAMP()"), Timing.once(arena.query(connection, scanQuery("")))));
    }
    for (int version = 0; version < OLD_VERSIONS / 2; version++) {
      rewrite(rows, -1);
    }
    arena.maintain(table);
    results.measure(SCAN_DEEP, () -> same(scan(""), scan));
    results.measure(GET_DEEP, () -> same(get(rows), get));
    results.measure(SCAN_DEEP_PAST, () -> firstScans(moments));
  }

  /** The median of one scan at each of the last moments, after warming up on the others. */
  private Measurement firstScans(List<Moment> moments) throws SQLException {
    Query query = scanQuery("FOR SYSTEM_TIME AS OF ?");
    int warm = moments.size() - FIRST_SCANS;
    try (PreparedStatement scan = connection.prepareStatement(query.sql())) {
      arena.timing().reads((n, digest) -> {
        scan.setObject(1, moments.get((int) (n % warm)).time());
        digest.add(query, scan.executeQuery());
      });
      List<Measurement> scans = new ArrayList<>();
      for (Moment moment : moments.subList(warm, moments.size())) {
        scan.setObject(1, moment.time());
        scans.add(same(
            Timing.once((n, digest) -> digest.add(query, scan.executeQuery())), moment.scan()));
      }
      double[] nanos = scans.stream().mapToDouble(Measurement::value).sorted().toArray();
      return Measurement.of(nanos[FIRST_SCANS / 2], scans.get(0).answers().get(0));
    }
  }

  private static Measurement same(Measurement found, Measurement expected) throws SQLException {
    return found.agreeingWith(expected, "old versions changed it");
  }

  private void fill(int rows) throws SQLException {
    Draws draws = arena.draws();
    arena.make(
        table,
        rows,
        id -> List.of((long) id, draws.below(100, id, 1), draws.below(1_000_000, id, 2)));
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
    return arena.calls().scan(scanQuery(time));
  }

  private Measurement get(int rows) throws SQLException {
    Query query =
        Query.of("SELECT kind, amount FROM " + table.name() + " WHERE id = ?", WHOLE, WHOLE);
    Draws draws = arena.draws();
    return arena.calls().read(query, (get, n) -> get.setLong(1, draws.below(rows, n, 0)));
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
    arena.maintain(table);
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
      return arena.timing().scans(read);
    }
  }
}
