package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Moment;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.disk.EntryKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** FLASHBACK beside compaction, other writers and losses of power. */
class FlashbackTest {
  private static final Retention MINUTE = new Retention(60_000, 1, false);
  private static final Ddl UNDROP = new Flashback.ToBeforeDrop(Fixtures.NAME, null);
  private static final Ddl DROP = new Ddl.DropTable(Fixtures.NAME, false);
  private static final Ddl TRUNCATE = new Ddl.Truncate(Fixtures.NAME, false, false);

  private final AtomicLong clock = new AtomicLong(1_000_000);
  private Disk disk = new Disk();
  private Engine engine = open();
  private Store store = engine.connect();

  private Engine open() {
    return disk.open(Fixtures.resources(Fixtures.tiny(1 << 14), 1 << 24, clock::get));
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private void losePower() {
    disk = disk.afterPowerLoss();
    engine.close();
    engine = open();
    store = engine.connect();
  }

  /** Returns a time that all earlier commits are dated by, and no later one. */
  private long mark() {
    return clock.getAndIncrement();
  }

  private long run(Ddl ddl) {
    return store.define(ddl, Commit.CLOCK);
  }

  private long flashback(long time) {
    return run(new Flashback.ToTime(
        Fixtures.NAME, new Moment(new Expr.Literal(time, DataType.BIGINT), "UTC")));
  }

  private TableSchema table() {
    return store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  /** Null if there was no such table. */
  private List<List<Object>> rowsAt(long before) {
    return store
        .table(Fixtures.NAME, before)
        .map(table -> Fixtures.readAll(store, table, before))
        .orElse(null);
  }

  private static List<List<Object>> rows(long from, long to) {
    return LongStream.range(from, to)
        .mapToObj(key -> List.<Object>of(key, key, "v" + key))
        .toList();
  }

  private void createFilled(int count) {
    Fixtures.upsert(store, Fixtures.createSimple(store, Fixtures.NAME, MINUTE), rows(0, count));
    run(Indexes.create("I", false, List.of(Indexes.column("N", DataType.BIGINT)), null));
  }

  @Test
  void randomHistoriesReadAsTheyWere() {
    for (long seed = 0; seed < 12; seed++) {
      disk = new Disk();
      losePower();
      runHistory(seed);
    }
  }

  private void runHistory(long seed) {
    Random random = new Random(seed);
    List<Depth> depths = List.of(Depth.values());
    createFilled(20);
    Map<Long, List<Object>> present = new TreeMap<>();
    rows(0, 20).forEach(row -> present.put((Long) row.get(0), row));
    Deque<Map<Long, List<Object>>> truncated = new ArrayDeque<>();
    Map<Long, Map<Long, List<Object>>> past = new LinkedHashMap<>();
    for (int step = 0; step < 60; step++) {
      past.put(mark(), new TreeMap<>(present));
      long key = random.nextInt(30);
      switch (random.nextInt(10)) {
        case 0 -> {
          run(TRUNCATE);
          truncated.push(new TreeMap<>(present));
          present.clear();
        }
        case 1 -> {
          SqlError expected = truncated.isEmpty()
              ? SqlError.UNKNOWN_TABLE
              : present.isEmpty() ? null : SqlError.TABLE_EXISTS;
          assertThat(Fixtures.errorOf(() -> run(UNDROP))).as("seed %d", seed).isEqualTo(expected);
          if (expected == null) {
            present.putAll(truncated.pop());
          }
        }
        case 2 -> {
          run(DROP);
          past.put(mark(), null);
          if (random.nextBoolean()) {
            losePower();
          }
          run(UNDROP);
        }
        case 3, 4 -> {
          List<Long> times =
              past.keySet().stream().filter(time -> past.get(time) != null).toList();
          long time = times.get(random.nextInt(times.size()));
          Map<Long, List<Object>> then = past.get(time);
          long differing = LongStream.range(0, 30)
              .filter(k -> !Objects.equals(then.get(k), present.get(k)))
              .count();
          assertThat(flashback(time)).as("seed %d", seed).isEqualTo(differing);
          present.clear();
          present.putAll(then);
        }
        case 5 ->
          engine
              .compactor()
              .compact(
                  engine.parts().catalog().require(Fixtures.NAME),
                  depths.get(random.nextInt(depths.size())));
        case 6 -> losePower();
        case 7 -> {
          Write delete = Fixtures.write(
              table(),
              Write.Kind.DELETE,
              table().columns().subList(0, 1),
              List.of(List.of(key)),
              null);
          store.commit(new Commit(List.of(delete), Commit.CLOCK));
          present.remove(key);
        }
        default -> {
          present.put(
              key, Arrays.asList(key, (long) random.nextInt(3), random.nextBoolean() ? null : "w"));
          Fixtures.upsert(store, table(), List.of(present.get(key)));
        }
      }
      assertThat(rowsAt(ReadView.UNBOUNDED))
          .as("seed %d", seed)
          .containsExactlyElementsOf(present.values());
      assertThat(store.indexes(table().id()))
          .singleElement()
          .satisfies(index -> Indexes.requireAgreement(
              store, table(), index, new ReadView(null, ReadView.UNBOUNDED)));
    }
    past.forEach((time, rows) -> assertThat(rowsAt(time + 1))
        .as("seed %d at %d", seed, time)
        .isEqualTo(rows == null ? null : List.copyOf(rows.values())));
  }

  @Test
  void onlyWhatDiffersIsReadAndWritten() {
    Retention cellsLive = MINUTE.withTtl(10_000);
    TableSchema table = Fixtures.createSimple(
        store, Fixtures.NAME, TableOptions.DEFAULT.withRetention(MINUTE, Map.of("B", cellsLive)));
    Fixtures.upsert(store, table, rows(0, 2));
    long time = mark();
    Fixtures.upsert(store, table, List.of(List.of(1L, -1L)));
    clock.addAndGet(6_000);
    assertThat(flashback(time)).isEqualTo(1);
    clock.addAndGet(6_000);
    assertThat(rowsAt(ReadView.UNBOUNDED))
        .containsExactly(Arrays.asList(0L, 0L, null), Arrays.asList(1L, 1L, null));

    run(DROP);
    Fixtures.upsert(store, Fixtures.createSimple(store, Fixtures.NAME, MINUTE), rows(0, 300));
    run(new Ddl.Compact(Fixtures.NAME));
    time = mark();
    Fixtures.upsert(store, table(), List.of(List.of(100L, -1L)));
    losePower();
    disk.forgetBlobsRead();
    assertThat(flashback(time)).isEqualTo(1);
    assertThat(disk.blobsRead()).isEqualTo(1);
  }

  @Test
  void aWriteDuringTheComparisonIsUndoneToo() {
    createFilled(30);
    run(new Ddl.Compact(Fixtures.NAME));
    long time = mark();
    Fixtures.upsert(store, table(), List.of(List.of(3L, -1L)));
    losePower();
    Store other = engine.connect();
    TableSchema table = table();
    disk.onRead = () -> {
      disk.onRead = () -> {};
      Fixtures.upsert(other, table, List.of(List.of(29L, -1L), List.of(40L, -1L)));
    };
    assertThat(flashback(time)).isEqualTo(3);
    assertThat(rowsAt(ReadView.UNBOUNDED)).isEqualTo(rows(0, 30));
    Fixtures.upsert(other, table, rows(0, 1));
  }

  @Test
  void aRowWrittenWhileTheIndexesAreBuiltIsNotLost() {
    createFilled(30);
    run(TRUNCATE);
    TableSchema empty = table();
    engine
        .compactor()
        .compact(engine.parts().catalog().require(Fixtures.NAME).atCommit(0), Depth.MINOR);
    losePower();
    Store writer = engine.connect();
    disk.onRead = () -> {
      disk.onRead = () -> {};
      Fixtures.upsert(writer, empty, rows(50, 51));
    };
    assertThat(Fixtures.errorOf(() -> run(UNDROP))).isEqualTo(SqlError.TABLE_EXISTS);
    assertThat(rowsAt(ReadView.UNBOUNDED)).isEqualTo(rows(50, 51));
    Indexes.requireAgreement(
        store, table(), store.indexes(empty.id()).get(0), new ReadView(null, ReadView.UNBOUNDED));
  }

  @Test
  void aTableComesBackWholeOrNotAtAll() {
    createFilled(30);
    run(DROP);
    List<Disk> moments = new ArrayList<>();
    Disk live = disk;
    live.onForcedWrite = () -> moments.add(live.afterPowerLoss());
    run(UNDROP);
    live.onForcedWrite = () -> {};
    Set<Boolean> outcomes = new HashSet<>();
    for (Disk moment : moments) {
      disk = moment;
      losePower();
      boolean back = rowsAt(ReadView.UNBOUNDED) != null;
      outcomes.add(back);
      if (!back) {
        run(UNDROP);
      }
      Index index = store.indexes(table().id()).get(0);
      assertThat(Indexes.requireAgreement(
              store, table(), index, new ReadView(null, ReadView.UNBOUNDED)))
          .isEqualTo(30);
    }
    assertThat(outcomes).containsExactlyInAnyOrder(true, false);
  }

  @Test
  void rowsAreNotPurgedWhileTheyComeBack() {
    createFilled(30);
    run(new Ddl.Compact(Fixtures.NAME));
    run(DROP);
    losePower();
    disk.onRead = () -> {
      disk.onRead = () -> {};
      clock.addAndGet(MINUTE.historyMillis());
      sweep();
    };
    run(UNDROP);
    sweep();
    assertThat(rowsAt(ReadView.UNBOUNDED)).isEqualTo(rows(0, 30));
  }

  @Test
  void whatIsPastItsHistoryIsRefused() {
    createFilled(3);
    long time = mark();
    Fixtures.upsert(store, table(), List.of(List.of(1L, -1L)));
    clock.addAndGet(MINUTE.historyMillis());
    run(new Ddl.Compact(Fixtures.NAME));
    assertThat(Fixtures.errorOf(() -> flashback(time))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);

    long full = mark();
    run(TRUNCATE);
    clock.addAndGet(MINUTE.historyMillis());
    assertThat(Fixtures.errorOf(() -> run(UNDROP))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
    sweep();
    assertThat(Fixtures.errorOf(() -> run(UNDROP))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
    assertThat(Fixtures.errorOf(() -> flashback(full))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
  }

  @Test
  void aRawTableComesBackWithItsCellsButGoesBackToNoTime() {
    run(new RawDdl.Create(Fixtures.NAME, false, List.of("f"), TableOptions.DEFAULT));
    assertThat(increment()).isEqualTo(1);
    assertThat(Fixtures.errorOf(() -> flashback(0))).isEqualTo(SqlError.UNSUPPORTED);
    run(TRUNCATE);
    assertThat(increment()).isEqualTo(1);
    assertThat(Fixtures.errorOf(() -> run(UNDROP))).isEqualTo(SqlError.TABLE_EXISTS);
    mutate(CellEdit.deleteRow());
    run(UNDROP);
    assertThat(increment()).isEqualTo(2);
    run(DROP);
    losePower();
    run(UNDROP);
    losePower();
    assertThat(increment()).isEqualTo(3);
  }

  private long increment() {
    return mutate(CellEdit.increment("f", new byte[] {1}, 1)).sums().get(0);
  }

  private Mutated mutate(CellEdit edit) {
    return store.mutate(Fixtures.NAME, List.of(new RowMutation(new byte[] {7}, List.of(edit))));
  }

  @Test
  void anIdentityGoesOnWhereItStoppedUntilItsTableIsPurged() {
    Ddl.ColumnDefinition key = new Ddl.ColumnDefinition(
        new Ddl.ColumnName("", "K"),
        DataType.BIGINT,
        true,
        null,
        null,
        new Ddl.IdentityDefinition(false, SequenceDefinition.DEFAULT));
    run(new Ddl.CreateTable(
        Fixtures.NAME,
        false,
        List.of(key),
        List.of(new Ddl.KeyDefinition("K", false)),
        new TableOptions(0, "0", true, MINUTE),
        List.of()));
    long counter = ((Generator.Identity) table().columns().get(0).generator()).sequenceId();
    assertThat(store.nextValues(counter, 5)).isEqualTo(1);
    run(DROP);
    assertThat(Fixtures.errorOf(() -> store.nextValues(counter, 1)))
        .isEqualTo(SqlError.STALE_SCHEMA);
    run(UNDROP);
    losePower();
    assertThat(store.nextValues(counter, 1)).isEqualTo(6);

    run(TRUNCATE);
    clock.addAndGet(MINUTE.historyMillis());
    sweep();
    losePower();
    assertThat(store.nextValues(counter, 1)).isGreaterThan(6);
    run(DROP);
    clock.addAndGet(MINUTE.historyMillis());
    sweep();
    assertThat(engine.parts().entries().get(EntryKind.COUNTER.key(counter))).isNull();
  }

  private void sweep() {
    boolean more;
    do {
      more = engine.compactor().sweep();
    } while (more);
  }
}
