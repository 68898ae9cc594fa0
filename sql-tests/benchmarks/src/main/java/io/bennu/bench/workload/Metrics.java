package io.bennu.bench.workload;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Job;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Loader;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.dialect.Feature;
import io.bennu.bench.dialect.Table;
import io.bennu.bench.results.Status;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The operations on the largest table, in their order. Every read sees the same rows in every
 * contestant, because the writes whose number depends on speed come last.
 */
final class Metrics {
  private static final Operation LOAD = Operation.of("load, executeBatch", Kind.LOAD);
  private static final Operation AFTER_LOAD = Operation.of("scan just after the load", Kind.SCAN);
  private static final Operation AFTER_UPDATE = Operation.of("scan after 2% updated", Kind.SCAN);
  private static final Operation SPACE = Operation.of("disk space", Kind.SPACE, Feature.SPACE);
  private static final Operation PAST = Operation.of("scan at an earlier CurrentSCN", Kind.SCAN);
  private static final Operation UPSERT = Operation.write("single upsert");
  private static final Operation LOOP = Operation.of("load, executeUpdate loop", Kind.LOAD);
  private static final Operation TENTH_LOAD = Operation.of("a tenth of the rows, load", Kind.OWN);
  private static final Operation TENTH_SCAN = Operation.of("a tenth of the rows, scan", Kind.OWN);
  private static final Operation TENTH_GET = Operation.of("a tenth of the rows, get", Kind.OWN);

  private static final List<Operation> ON_THE_TABLE = Stream.of(
          List.of(LOAD, AFTER_LOAD, AFTER_UPDATE, SPACE),
          MetricScans.OPERATIONS,
          List.of(PAST),
          Lookups.OPERATIONS,
          List.of(UPSERT))
      .flatMap(List::stream)
      .toList();

  static final Suite SUITE = new Suite(
      "metrics",
      Stream.concat(ON_THE_TABLE.stream(), Stream.of(LOOP, TENTH_LOAD, TENTH_SCAN, TENTH_GET))
          .toList(),
      List.of(
          new Suite.Pair("Growth", LOAD, TENTH_LOAD, 1.1),
          new Suite.Pair("Growth", MetricScans.GROUP_BY_KEY, TENTH_SCAN, 11),
          new Suite.Pair("Growth", Lookups.PREPARED, TENTH_GET, 1.5)),
      Metrics::run);

  /** Keeps the instant that is read later clear of the writes on either side of it. */
  private static final long CLOCK_MARGIN_MILLIS = 20;

  private static final Duration NO_LIMIT = Duration.ofDays(1);
  private static final int BOXES_FOR_BATCHES = 15;
  private static final int BOXES_FOR_LOOP = 6;
  private static final int REHEARSED_ROWS_PER_BOX_MILLI = 500;
  private static final int MAX_REHEARSED_ROWS = 200_000;

  private final Arena arena;
  private final Table table;
  private final MetricRows data;
  private final MetricWrites writes;
  private final MetricScans scans;

  private Metrics(Arena arena, String name, int rows) {
    this.arena = arena;
    table = MetricRows.metrics(Arena.PREFIX + name);
    data = new MetricRows(rows, arena.draws());
    writes = new MetricWrites(arena, table, data);
    scans = new MetricScans(arena, table, data);
  }

  private static void run(Arena arena, Results results) throws SQLException, InterruptedException {
    int rows = arena.job().rows();
    if (results.wants(LOAD, AFTER_LOAD, AFTER_UPDATE, TENTH_LOAD)) {
      long rehearsed = REHEARSED_ROWS_PER_BOX_MILLI * arena.job().box().toMillis();
      int clamped = (int) Math.max(Job.MIN_ROWS, Math.min(MAX_REHEARSED_ROWS, rehearsed));
      new Metrics(arena, "rehearsal", clamped).rehearse();
    }
    if (results.wants(ON_THE_TABLE)) {
      new Metrics(arena, "metrics", rows).runOnTheTable(results);
    }
    results.measure(LOOP, () -> new Metrics(arena, "looped", rows).loadInLoop());
    if (rows / 10 < Job.MIN_ROWS) {
      results.giveUp(Status.LEFT_OUT, "");
    } else if (results.wants(TENTH_LOAD, TENTH_SCAN, TENTH_GET)) {
      new Metrics(arena, "tenth", rows / 10).runTenth(results);
    }
  }

  /** Warms up the operations that can be timed only once. */
  private void rehearse() throws SQLException {
    writes.load(arena.firstTiming().warmUp(), true);
    arena.timing().scans(scan(arena.connection()));
    writes.updateTwoPercent();
    arena.timing().scans(scan(arena.connection()));
    arena.erase(table);
  }

  private void runOnTheTable(Results results) throws SQLException, InterruptedException {
    // Growth is judged on whole loads.
    Results.Step load =
        fill(results, LOAD, results.wants(TENTH_LOAD) ? NO_LIMIT : arena.boxes(BOXES_FOR_BATCHES));
    results.measure(AFTER_LOAD, () -> Timing.once(scan(arena.connection())));
    results.measure(LOAD, load);
    if (results.wants(ON_THE_TABLE)) {
      runAfterTheLoad(results);
    }
    arena.drop(table);
  }

  private void runAfterTheLoad(Results results) throws SQLException, InterruptedException {
    Thread.sleep(CLOCK_MARGIN_MILLIS);
    long beforeUpdate = System.currentTimeMillis();
    Thread.sleep(CLOCK_MARGIN_MILLIS);
    writes.updateTwoPercent();
    results.measure(AFTER_UPDATE, () -> Timing.once(scan(arena.connection())));

    arena.maintain(table);
    results.measure(
        SPACE,
        () -> Measurement.of(
            (double) arena.dialect().bytes(arena.connection(), table, arena.file("data"))));
    scans.run(results);
    results.measure(PAST, () -> past(beforeUpdate));
    new Lookups(arena, table, data).run(results);
    results.measure(UPSERT, writes::upsert);
  }

  private void runTenth(Results results) throws SQLException {
    results.measure(TENTH_LOAD, fill(results, TENTH_LOAD, NO_LIMIT));
    writes.updateTwoPercent();
    arena.maintain(table);
    results.measure(TENTH_SCAN, () -> arena.calls().scan(scans.groupByKey()));
    results.measure(TENTH_GET, new Lookups(arena, table, data)::preparedOnce);
    arena.drop(table);
  }

  /**
   * A contestant that runs out of time is judged on the rows so far, and gets the rest in bulk. The
   * check is left to the returned step, as it would do the first scan's work for it.
   */
  private Results.Step fill(Results results, Operation load, Duration length) throws SQLException {
    Loader.Part timed = results.wants(load) ? writes.load(length, true) : new Loader.Part(0, 0);
    if (timed.end() == 0) {
      arena.create(table);
    }
    arena.fill(table, timed.end(), data.rows(), data::row);
    return () -> {
      writes.checkLoaded(arena.connection(), data.rows());
      return Measurement.of((double) timed.nanos() / timed.end());
    };
  }

  private Measurement loadInLoop() throws SQLException {
    writes.load(arena.timing().warmUp().dividedBy(2), false);
    Loader.Part timed = writes.load(arena.boxes(BOXES_FOR_LOOP), false);
    writes.checkLoaded(arena.connection(), timed.end());
    arena.drop(table);
    return Measurement.of((double) timed.nanos() / timed.end());
  }

  private Measurement past(long instant) throws SQLException {
    if (!arena.dialect().hasTimeTravel()) {
      return Measurement.of(arena.timing().scans(scan(arena.connection())).value())
          .noting("its scan of the present");
    }
    try (Connection past = arena.dialect().connectAt(instant)) {
      Measurement scan = arena.timing().scans(scan(past));
      writes.checkLoaded(past, data.rows());
      return scan;
    }
  }

  private Timing.Call scan(Connection connection) {
    return arena.query(connection, scans.groupByKey());
  }
}
