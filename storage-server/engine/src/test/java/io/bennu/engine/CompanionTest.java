package io.bennu.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.key.KeyRange;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What dynamic cells cost, and how they outlast a crash. */
class CompanionTest {
  private static final Column X = Column.dynamic(0, "A", "X", DataType.BIGINT);

  private final AtomicLong now = new AtomicLong(1_000_000);
  private final Disk disk = new Disk();

  private Engine open(Disk from) {
    return from.open(Fixtures.resources(Resources.SHARED.sizes(), 1 << 24, now::get));
  }

  private static void setX(Store store, TableSchema table, int count) {
    List<List<Object>> rows = LongStream.range(0, count)
        .mapToObj(key -> List.<Object>of(key, key * key))
        .toList();
    Write write =
        Fixtures.write(table, Write.Kind.UPSERT, List.of(table.columns().get(0), X), rows, null);
    store.commit(
        new Commit(List.of(write.with(write.columnIds(), write.rows(), List.of(X))), Commit.CLOCK));
  }

  private static byte[] qualifier(int number) {
    return ("q" + (100_000 + number)).getBytes(UTF_8);
  }

  @Test
  void aWideRowCostsOnlyTheQualifiersThatAreWanted() {
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      store.define(
          new RawDdl.Create(Fixtures.NAME, false, List.of("a", "b"), TableOptions.DEFAULT),
          Commit.CLOCK);
      for (String family : List.of("a", "b")) {
        List<CellEdit> puts = IntStream.range(0, 30_000)
            .mapToObj(number -> CellEdit.put(family, qualifier(number), 1, new byte[1]))
            .toList();
        store.mutate(Fixtures.NAME, List.of(new RowMutation(new byte[] {1}, puts)));
      }
      store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
    }
    KeyRange some = new KeyRange(ByteKeys.of(qualifier(20_000)), ByteKeys.of(qualifier(20_010)));
    CellFilter filter = new CellFilter(List.of(new CellFilter.Columns("a", some)), null, 0, 1, 1);
    for (KeyRange rows : List.of(ByteKeys.only(new byte[] {1}), KeyRange.ALL)) {
      try (Engine engine = open(disk)) {
        disk.forgetBlobsRead();
        CellScan scan =
            new CellScan(Fixtures.NAME, List.of(rows), false, filter, CellScan.ALL_ROWS);
        assertThat(Fixtures.drain(engine.connect().readCells(scan, ReadView.LATEST), List.of()))
            .hasSize(10);
        assertThat(disk.blobsRead()).isBetween(1, 3);
      }
    }
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      store.mutate(
          Fixtures.NAME,
          List.of(new RowMutation(
              new byte[] {2}, List.of(CellEdit.put("a", new byte[0], 1, new byte[0])))));
      TableSchema table = store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
      for (Plan.Direction direction : Plan.Direction.values()) {
        disk.forgetBlobsRead();
        Plan keys = new Plan.Scan(table, table.columns(), null, direction);
        assertThat(Fixtures.read(store, keys, ReadView.LATEST)).hasSize(2);
        assertThat(disk.blobsRead()).isLessThan(8);
      }
    }
  }

  @Test
  void aTakeoverThatACrashCutShortIsFinishedAtTheNextOpening() {
    List<Disk> crashes = new ArrayList<>();
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      setX(store, Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT), 3);
      disk.onAppend = () -> crashes.add(disk.afterPowerLoss());
      store.define(
          new Ddl.AddColumns(
              Fixtures.NAME, false, List.of(Fixtures.column("A", "X", X.type(), null))),
          Commit.CLOCK);
      crashes.add(disk.afterPowerLoss());
    }
    assertThat(crashes).hasSizeGreaterThan(1);
    for (Disk crash : crashes) {
      try (Engine engine = open(crash)) {
        Store store = engine.connect();
        TableSchema table = store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
        assertThat(Fixtures.readAll(store, table, ReadView.UNBOUNDED))
            .extracting(row -> row.get(3))
            .containsExactly(0L, 1L, 4L);
      }
    }
  }

  @Test
  void aCompanionKnowsTheTtlsFromBeforeItWasMade() {
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      TableSchema first = Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT);
      long altered = now.addAndGet(1_000);
      Map<String, Retention> brief = Map.of("A", Retention.DEFAULT.withTtl(150));
      TableOptions options = first.options().withRetention(Retention.DEFAULT, brief);
      store.define(
          new AlterTable.SetOptions(Fixtures.NAME, first.version(), options), Commit.CLOCK);
      TableSchema table = store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
      List<Column> columns = List.of(table.columns().get(0), table.columns().get(1), X);
      Write write =
          Fixtures.write(table, Write.Kind.UPSERT, columns, List.of(List.of(1L, 7L, 7L)), null);
      store.commit(new Commit(
          List.of(write.with(write.columnIds(), write.rows(), List.of(X))), altered - 900));
      Plan plan = new Plan.Scan(table, columns, null, Plan.Direction.FORWARD);
      assertThat(Fixtures.read(store, plan, new ReadView(null, altered)))
          .containsExactly(List.of(1L, 7L, 7L));
    }
  }

  @Test
  void thePastListsNoVersionThatHasExpiredSinceAndMayHaveBeenDropped() {
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      Map<String, Retention> two = Map.of("a", new Retention(60, 2, false, 1_000));
      TableOptions options = TableOptions.DEFAULT.withRetention(Retention.DEFAULT, two);
      store.define(new RawDdl.Create(Fixtures.NAME, false, List.of("a"), options), Commit.CLOCK);
      long start = now.get();
      byte[] x = {1};
      List<CellEdit> puts =
          List.of(CellEdit.put("a", x, start - 2, x), CellEdit.put("a", x, start - 1, x));
      store.mutate(Fixtures.NAME, List.of(new RowMutation(x, puts)));
      now.addAndGet(1_010);
      CellScan scan = new CellScan(
          Fixtures.NAME, List.of(KeyRange.ALL), false, CellFilter.ALL, CellScan.ALL_ROWS);
      for (int pass = 0; pass < 2; pass++) {
        ReadView then = new ReadView(null, start + 998);
        assertThat(Fixtures.drain(store.readCells(scan, then), List.of())).hasSize(1);
        store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
      }
    }
  }

  @Test
  void theCellsOfExpiredRowsGiveTheirSpaceBack() {
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      setX(
          store,
          Fixtures.createSimple(store, Fixtures.NAME, new Retention(10, 1, false, 100)),
          2_000);
      store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
      long full = disk.storedBytes();
      for (int round = 0; round < 2; round++) {
        now.addAndGet(1_000);
        store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
      }
      assertThat(disk.storedBytes()).isLessThan(full / 20);
    }
  }
}
