package io.bennu.bench.client;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * The operations on the table of metrics, in their order. Every read sees the same rows in every
 * contestant, because the writes whose number depends on speed come last.
 */
final class Schedule {
  /** Keeps the instant that is read later clear of the writes on either side of it. */
  private static final long CLOCK_MARGIN_MILLIS = 20;

  private final Arena arena;
  private final Results results;
  private final Writes writes;
  private final Scans scans;
  private int lookupTurns;

  Schedule(Arena arena, Results results) {
    this.arena = arena;
    this.results = results;
    writes = new Writes(arena);
    scans = new Scans(arena);
  }

  void run() throws SQLException, InterruptedException {
    if (!results.wantsAny(Operation.LOAD_BATCH, Operation.FETCH)) {
      return;
    }
    writes.loadOwners();
    Measurement load = writes.loadInBatches();
    results.measure(Operation.LOAD_BATCH, () -> load);
    Measurement afterLoad = scans.once(scans.groupByKey());
    results.measure(Operation.AFTER_LOAD, () -> afterLoad);
    writes.checkLoaded(arena.metrics(), arena.data().rows());

    Thread.sleep(CLOCK_MARGIN_MILLIS);
    long beforeUpdate = System.currentTimeMillis();
    Thread.sleep(CLOCK_MARGIN_MILLIS);
    writes.updateTwoPercent();
    results.measure(Operation.AFTER_UPDATE, () -> scans.once(scans.groupByKey()));

    arena.dialect().maintain(arena.connection(), arena.metrics());
    runScans();
    results.measure(Operation.PAST, () -> past(beforeUpdate, afterLoad));
    runLookups();
    results.measure(Operation.UPSERT, writes::upsert);
    results.measure(Operation.LOAD_LOOP, writes::loadInLoop);

    arena.drop(arena.metrics());
    arena.drop(arena.owners());
  }

  private void runScans() {
    results.measure(Operation.FILTER, () -> scans.median(scans.filter()));
    results.measure(Operation.GROUP_BY_KEY, () -> scans.median(scans.groupByKey()));
    results.measure(Operation.MANY_GROUPS, () -> scans.median(scans.manyGroups()));
    results.measure(Operation.TOP_N, () -> scans.median(scans.topN()));
    results.measure(Operation.LIKE, () -> scans.median(scans.like()));
    results.measure(Operation.JOIN, () -> scans.median(scans.join()));
    results.measure(Operation.FETCH, () -> scans.median(scans.quarter()));
  }

  private void runLookups() throws SQLException {
    if (results.wantsAny(Operation.GET_PREPARED, Operation.SKIP_SCAN)) {
      new Lookups(arena, 0).settle();
    }
    lookUp(Operation.GET_PREPARED, Lookups::preparedOnce);
    lookUp(Operation.GET_REPREPARED, Lookups::preparedEachTime);
    lookUp(Operation.GET_LITERALS, Lookups::literals);
    lookUp(Operation.GET_CONCURRENT, Lookups::concurrent);
    lookUp(Operation.RANGE, Lookups::range);
    lookUp(Operation.LATEST, Lookups::latest);
    lookUp(Operation.SKIP_SCAN, Lookups::skipScan);
  }

  private Measurement past(long instant, Measurement then) throws SQLException {
    if (!arena.dialect().hasTimeTravel()) {
      Measurement ordinary = results.measurements.get(Operation.GROUP_BY_KEY);
      Measurement yardstick = ordinary == null ? scans.median(scans.groupByKey()) : ordinary;
      return new Measurement(yardstick.nanos(), List.of());
    }
    try (Connection past = arena.dialect().connectAt(instant)) {
      Measurement scan = Scans.median(past, scans.groupByKey(), arena.box());
      WrongAnswer.unless(
          scan.answers().get(0).get(0).agreesWith(then.answers().get(0).get(0)),
          "it differs from the scan before the update");
      return scan;
    }
  }

  private void lookUp(Operation operation, Lookups.Kind kind) {
    Lookups lookups = new Lookups(arena, lookupTurns++);
    results.measure(operation, () -> kind.measure(lookups));
  }
}
