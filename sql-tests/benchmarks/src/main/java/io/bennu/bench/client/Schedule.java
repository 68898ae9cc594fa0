package io.bennu.bench.client;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The operations in their order. Every read sees the same rows in every contestant, because the
 * writes whose number depends on speed come last.
 */
final class Schedule {
  private interface Step {
    Measurement run() throws SQLException;
  }

  /** Keeps the instant that is read later clear of the writes on either side of it. */
  private static final long CLOCK_MARGIN_MILLIS = 20;

  private final Arena arena;
  private final Set<Operation> wanted;
  private final BiConsumer<Operation, Measurement> progress;
  private final Writes writes;
  private final Scans scans;
  private final Map<Operation, Measurement> measurements = new EnumMap<>(Operation.class);
  private final List<String> failures = new ArrayList<>();
  private int lookupTurns;

  Schedule(Arena arena, Set<Operation> wanted, BiConsumer<Operation, Measurement> progress) {
    this.arena = arena;
    this.wanted = wanted;
    this.progress = progress;
    writes = new Writes(arena);
    scans = new Scans(arena);
  }

  Outcome run() throws SQLException, InterruptedException {
    writes.loadOwners();
    Measurement load = writes.loadInBatches();
    measure(Operation.LOAD_BATCH, () -> load);
    Measurement afterLoad = scans.once(scans.groupByKey());
    measure(Operation.AFTER_LOAD, () -> afterLoad);
    writes.checkLoaded(arena.metrics(), arena.data().rows());

    Thread.sleep(CLOCK_MARGIN_MILLIS);
    long beforeUpdate = System.currentTimeMillis();
    Thread.sleep(CLOCK_MARGIN_MILLIS);
    writes.updateTwoPercent();
    measure(Operation.AFTER_UPDATE, () -> scans.once(scans.groupByKey()));

    arena.dialect().maintain(arena.connection(), arena.metrics());
    runScans();
    measure(Operation.PAST, () -> past(beforeUpdate, afterLoad));
    runLookups();
    measure(Operation.UPSERT, writes::upsert);
    measure(Operation.LOAD_LOOP, writes::loadInLoop);

    arena.drop(arena.metrics());
    arena.drop(arena.owners());
    var about = arena.connection().getMetaData();
    String product = about.getDatabaseProductName() + " " + about.getDatabaseProductVersion();
    return new Outcome(product, arena.dialect().hasTimeTravel(), measurements, failures);
  }

  private void runScans() {
    measure(Operation.FILTER, () -> scans.median(scans.filter()));
    measure(Operation.GROUP_BY_KEY, () -> scans.median(scans.groupByKey()));
    measure(Operation.MANY_GROUPS, () -> scans.median(scans.manyGroups()));
    measure(Operation.TOP_N, () -> scans.median(scans.topN()));
    measure(Operation.LIKE, () -> scans.median(scans.like()));
    measure(Operation.JOIN, () -> scans.median(scans.join()));
    measure(Operation.FETCH, () -> scans.median(scans.quarter()));
  }

  private void runLookups() throws SQLException {
    if (!Collections.disjoint(wanted, EnumSet.range(Operation.GET_PREPARED, Operation.SKIP_SCAN))) {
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
      Measurement ordinary = measurements.get(Operation.GROUP_BY_KEY);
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
    measure(operation, () -> kind.measure(lookups));
  }

  /** A failure costs one line of the report, and not the whole run. */
  private void measure(Operation operation, Step step) {
    if (!wanted.contains(operation)) {
      return;
    }
    try {
      Measurement measurement = step.run();
      measurements.put(operation, measurement);
      progress.accept(operation, measurement);
    } catch (SQLException e) {
      failures.add(operation.title() + ": " + e.getMessage());
    }
  }
}
