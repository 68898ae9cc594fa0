package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Moment;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.type.DataType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A table with a random retention lists only versions that its twin, which keeps everything, has.
 * The twin's versions are what reads at single times see.
 */
class VersionListingTest {
  private static final TableName KEPT = new TableName("", "KEPT");
  private static final TableName FULL = new TableName("", "FULL");
  private static final Extent ALL = new Extent.AllVersions();

  /** In these a write hides, in its very millisecond, a version that retention had counted. */
  private static final long[] HIDING_SEEDS = {167, 170, 575, 818};

  private static final int STEPS = 200;

  private record Listed(List<Object> row, long from, long to) {}

  private final AtomicLong clock = new AtomicLong(1_000);
  private final List<Long> times = new ArrayList<>();
  private Random random;
  private Store store;
  private Snapshot snapshot;
  private boolean altered;

  /** The latest time that a write was dated back onto. Compaction erases what that one hid. */
  private long lastRewritten;

  private long rowTtl;
  private long cellTtl;
  private long leastHistory = Long.MAX_VALUE;

  static LongStream seeds() {
    return LongStream.concat(
        LongStream.range(0, Long.getLong("bennu.seeds", 10)), LongStream.of(HIDING_SEEDS));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void listsOnlyWhatExistedWhetherOrNotCompacted(long seed) {
    random = new Random(seed);
    rowTtl = pick(Retention.FOREVER, Retention.FOREVER, 25L);
    cellTtl = pick(Retention.FOREVER, Retention.FOREVER, 15L);
    Resources resources = Fixtures.resources(Fixtures.tiny(pick(200, 4_000)), 1 << 24, clock::get);
    try (Engine engine = new Disk().open(resources)) {
      store = engine.connect();
      Fixtures.createSimple(store, KEPT, randomOptions());
      Retention forever = new Retention(Retention.FOREVER, 1, false);
      Fixtures.createSimple(store, FULL, options(forever, forever));
      for (int step = 0; step < STEPS; step++) {
        clock.addAndGet(pick(0, 0, 1, 3, 10));
        step(random.nextInt(100));
      }
      compactAndCheck();
    }
  }

  @Test
  @Timeout(60)
  void streamsARowWhoseVersionsFillSeveralBatches() {
    random = new Random(0);
    try (Engine engine =
        new Disk().open(Fixtures.resources(Fixtures.tiny(4_000), 1 << 24, clock::get))) {
      store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, KEPT, Retention.DEFAULT);
      String large = "x".repeat(300_000);
      for (long version = 0; version < 40; version++) {
        clock.incrementAndGet();
        Fixtures.upsert(store, table, List.of(List.of(1L, version, large)));
      }
      store.define(new Ddl.Compact(KEPT), Commit.CLOCK);
      assertThat(list(KEPT, ALL, null).stream().map(version -> version.row.get(2)))
          .isEqualTo(LongStream.range(0, 40).boxed().toList());
    }
  }

  @SafeVarargs
  private <T> T pick(T... options) {
    return options[random.nextInt(options.length)];
  }

  private Retention randomRetention() {
    long history = pick(0L, 30L, 200L, 1_000_000L);
    leastHistory = Math.min(leastHistory, history);
    return new Retention(history, pick(1, 3, 50), random.nextBoolean());
  }

  private TableOptions randomOptions() {
    Retention ofTable = randomRetention();
    return options(ofTable, random.nextBoolean() ? ofTable : randomRetention());
  }

  private TableOptions options(Retention ofTable, Retention ofFamily) {
    return new TableOptions(2, "0", false, ofTable)
        .withRetention(ofTable.withTtl(rowTtl), Map.of("B", ofFamily.withTtl(cellTtl)));
  }

  private TableSchema schema(TableName name, long before) {
    return store.table(name, before).orElseThrow();
  }

  private void step(int choice) {
    if (choice < 86) {
      write();
    } else if (choice < 89) {
      int version = schema(KEPT, ReadView.UNBOUNDED).version();
      store.define(new AlterTable.SetOptions(KEPT, version, randomOptions()), Commit.CLOCK);
      altered = true;
    } else if (choice < 92 && snapshot == null) {
      snapshot = store.snapshot();
    } else if (choice < 94 && snapshot != null) {
      snapshot.close();
      snapshot = null;
    } else {
      compactAndCheck();
    }
  }

  private void write() {
    boolean deletes = random.nextInt(8) == 0;
    List<Integer> places =
        deletes ? List.of(0) : pick(List.of(0, 1), List.of(0, 2), List.of(0, 1, 2));
    long value = random.nextInt(1000);
    List<Object> values = List.of(pick(0L, 0L, (long) random.nextInt(12)), value, "v" + value);
    List<Write> writes = new ArrayList<>();
    for (TableName name : List.of(KEPT, FULL)) {
      TableSchema table = schema(name, ReadView.UNBOUNDED);
      writes.add(Fixtures.write(
          table,
          deletes ? Write.Kind.DELETE : Write.Kind.UPSERT,
          places.stream().map(table.columns()::get).toList(),
          List.of(places.stream().map(values::get).toList()),
          null));
    }
    long timestamp = random.nextInt(4) == 0 ? earlier() : Commit.CLOCK;
    lastRewritten = times.contains(timestamp) ? Math.max(lastRewritten, timestamp) : lastRewritten;
    times.add(timestamp == Commit.CLOCK ? clock.get() : timestamp);
    assertThat(Fixtures.errorOf(() -> store.commit(new Commit(writes, timestamp))))
        .isIn(null, SqlError.SNAPSHOT_TOO_OLD);
  }

  /** Often the very millisecond of an earlier write. */
  private long earlier() {
    return times.isEmpty() || random.nextBoolean()
        ? clock.get() - random.nextInt(60)
        : times.get(times.size() - 1 - random.nextInt(Math.min(20, times.size())));
  }

  private void compactAndCheck() {
    List<Listed> uncompacted = list(KEPT, ALL, snapshot);
    store.define(new Ddl.Compact(pick(KEPT, KEPT, FULL)), Commit.CLOCK);
    List<Listed> full = list(FULL, ALL, snapshot);
    long now = clock.get();
    List<Listed> kept = list(KEPT, ALL, snapshot);
    assertThat(without(kept, full)).as("made up").isEmpty();
    assertThat(without(uncompacted, kept)).as("lost to compaction").isEmpty();
    assertThat(without(kept, uncompacted))
        .as("shown only after compaction")
        .allMatch(version -> altered && version.to <= lastRewritten);
    assertThat(without(lasting(full), kept))
        .as("left out")
        .allMatch(version -> version.to <= now - leastHistory || snapshot != null);

    long first = now - random.nextInt(100);
    long last = first + random.nextInt(30);
    Extent period = new Extent.Period(at(first), at(last), true);
    SqlError refusal = Fixtures.errorOf(() -> list(KEPT, period, snapshot));
    if (refusal == null) {
      assertThat(lasting(list(KEPT, period, snapshot)))
          .containsExactlyInAnyOrderElementsOf(lasting(full).stream()
              .filter(version -> version.from <= last && version.to > first)
              .toList());
    } else {
      assertThat(refusal).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
      assertThat(Fixtures.errorOf(() -> state(KEPT, first))).isEqualTo(refusal);
    }
    checkAgainstState(first);
  }

  private void checkAgainstState(long time) {
    List<Listed> valid = list(FULL, ALL, null).stream()
        .filter(version -> version.from <= time && version.to > time)
        .toList();
    List<List<Object>> state = state(FULL, time);
    // A version shows the cells that it had at its end.
    int width = cellTtl == Retention.FOREVER ? 6 : 4;
    assertThat(valid.stream().map(version -> version.row.subList(0, width)))
        .containsExactlyInAnyOrderElementsOf(
            state.stream().map(row -> row.subList(0, width)).toList());
    for (Listed version : valid) {
      assertThat(state(FULL, Math.min(clock.get(), version.to - 1))).contains(version.row);
    }
  }

  private static List<Listed> without(List<Listed> versions, List<Listed> others) {
    return versions.stream()
        .filter(Predicate.not(new HashSet<>(others)::contains))
        .toList();
  }

  private static List<Listed> lasting(List<Listed> versions) {
    return versions.stream().filter(version -> version.to > version.from).toList();
  }

  private static Moment at(long millis) {
    return new Moment(new Expr.Literal(millis, DataType.BIGINT), "UTC");
  }

  private List<List<Object>> read(TableSchema table, Extent extent, Snapshot at, Column... more) {
    List<Column> own = table.columns();
    List<Column> columns = new ArrayList<>(List.of(
        own.get(0),
        PseudoColumns.ROW_TIMESTAMP,
        own.get(1),
        PseudoColumns.writeTime(own.get(1)),
        own.get(2),
        PseudoColumns.writeTime(own.get(2))));
    columns.addAll(List.of(more));
    Plan.Direction direction = pick(Plan.Direction.values());
    return Fixtures.read(
        store,
        new Plan.Scan(table, columns, null, direction, List.of(), extent),
        new ReadView(at, ReadView.UNBOUNDED));
  }

  private List<List<Object>> state(TableName name, long time) {
    return read(schema(name, time + 1), new Extent.AsOf(at(time)), null);
  }

  private List<Listed> list(TableName name, Extent extent, Snapshot at) {
    TableSchema table = schema(name, ReadView.UNBOUNDED);
    return read(table, extent, at, PseudoColumns.VALID_FROM, PseudoColumns.VALID_TO).stream()
        .map(row -> new Listed(row.subList(0, 6), millis(row.get(6)), millis(row.get(7))))
        .toList();
  }

  private static long millis(Object time) {
    return time == null ? Long.MAX_VALUE : ((Instant) time).toEpochMilli();
  }
}
