package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that their keys date, and scans that pass over other times. */
class RowTimestampTest {
  /**
   * Every row is of another host, so no range of keys tells its time. The times come round again.
   */
  private static final int ROUNDS = 4;

  private static final int GROUP_ROWS = 10;
  private static final int TIMES = 200;
  private static final Retention NO_HISTORY = new Retention(0, 1, false);

  private final AtomicLong clock = new AtomicLong(1_000_000);
  private final Disk disk = new Disk();

  private Engine open(Disk on) {
    Sizes sizes = new Sizes(
        GROUP_ROWS, 1 << 14, 1 << 20, 1 << 20, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 2);
    return on.open(Fixtures.resources(sizes, 1 << 24, clock::get));
  }

  private static TableSchema create(
      Store store, DataType time, boolean descending, Retention retention) {
    return create(store, time, descending, retention, "");
  }

  private static TableSchema create(
      Store store, DataType time, boolean descending, Retention retention, String zone) {
    store.define(
        new Ddl.CreateTable(
            Fixtures.NAME,
            false,
            List.of(
                Fixtures.column("", "HOST", DataType.BIGINT, null),
                Fixtures.column("", "AT", time, null),
                Fixtures.column("", "N", DataType.BIGINT, null)),
            List.of(
                new Ddl.KeyDefinition("HOST", false),
                new Ddl.KeyDefinition("AT", descending, true, zone)),
            new TableOptions(0, "0", true, retention),
            List.of()),
        Commit.CLOCK);
    return store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  private static Object time(DataType type, long millis) {
    return type.equals(DataType.BIGINT) ? (Object) millis : Instant.ofEpochMilli(millis);
  }

  private static Expr compare(Operator operator, DataType type, long millis) {
    return new Expr.Call(
        operator,
        List.of(new Expr.Field(1, type), new Expr.Literal(time(type, millis), type)),
        DataType.BOOLEAN);
  }

  private static void delete(Store store, TableSchema table, List<List<Object>> keys) {
    store.commit(new Commit(
        List.of(
            Fixtures.write(table, Write.Kind.DELETE, table.columns().subList(0, 2), keys, null)),
        Commit.CLOCK));
  }

  @ParameterizedTest
  @CsvSource({"false, false, ANY", "true, false, FORWARD", "true, true, REVERSE"})
  void aRangeOfTimesReadsOnlyItsGroups(
      boolean dated, boolean descending, Plan.Direction direction) {
    DataType type = dated ? DataType.TIMESTAMP : DataType.BIGINT;
    TableSchema table;
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      table = create(store, type, descending, Retention.DEFAULT);
      List<List<Object>> rows = new ArrayList<>();
      for (long row = 0; row < ROUNDS * TIMES; row++) {
        rows.add(List.of(row, time(type, row % TIMES), 0L));
      }
      Fixtures.upsert(store, table, rows);
      store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
    }
    Expr range = new Expr.Call(
        Operator.AND,
        List.of(
            compare(Operator.GREATER_OR_EQUAL, type, 50),
            compare(Operator.LESS_OR_EQUAL, type, 59)),
        DataType.BOOLEAN);
    Expr ends = new Expr.Call(
        Operator.OR,
        List.of(
            compare(Operator.LESS_OR_EQUAL, type, 9),
            compare(Operator.GREATER_OR_EQUAL, type, 190)),
        DataType.BOOLEAN);
    assertThat(groupsRead(table, null, direction, ROUNDS * TIMES))
        .isEqualTo(ROUNDS * TIMES / GROUP_ROWS);
    assertThat(groupsRead(table, range, direction, ROUNDS * 10)).isEqualTo(ROUNDS);
    assertThat(groupsRead(table, ends, direction, ROUNDS * 20)).isEqualTo(2 * ROUNDS);

    try (Engine engine = open(disk)) {
      List<List<Object>> oneInEachGroup = new ArrayList<>();
      for (long row = 0; row < ROUNDS * TIMES; row += GROUP_ROWS) {
        oneInEachGroup.add(List.of(row, time(type, row % TIMES)));
      }
      delete(engine.connect(), table, oneInEachGroup);
      engine.compactor().compact(engine.parts().catalog().require(Fixtures.NAME), Depth.MINOR);
    }
    // A changed group is two blobs: its rows and its patch.
    assertThat(groupsRead(table, range, direction, ROUNDS * 9)).isEqualTo(2 * ROUNDS);
  }

  /** How many blobs a scan reads with nothing cached. */
  private int groupsRead(
      TableSchema table, Expr keyFilter, Plan.Direction direction, int expectedRows) {
    try (Engine engine = open(disk)) {
      disk.forgetBlobsRead(engine);
      Plan scan = new Plan.Scan(table, table.columns().subList(2, 3), keyFilter, direction);
      assertThat(Fixtures.read(engine.connect(), scan, new ReadView(null, ReadView.UNBOUNDED)))
          .hasSize(expectedRows);
      return disk.blobsRead();
    }
  }

  @Test
  void rowsOfAnyTimeAreWrittenAgainAndLeaveTheClockAlone() {
    TableSchema table;
    List<List<Object>> rows = List.of(List.of(1L, 5L, 2L), List.of(1L, Long.MAX_VALUE, 2L));
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      table = create(store, DataType.BIGINT, false, NO_HISTORY);
      Fixtures.upsert(store, table, List.of(List.of(1L, 5L, 1L), List.of(1L, Long.MAX_VALUE, 1L)));
      delete(store, table, List.of(List.of(1L, 5L), List.of(1L, Long.MAX_VALUE)));
      clock.addAndGet(10);
      store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
      assertThat(Fixtures.readAll(store, table, 6)).isEmpty();
      Write write = Fixtures.write(table, Write.Kind.UPSERT, table.columns(), rows, null);
      assertThat(store.commit(new Commit(List.of(write), 1L << 50))).isEqualTo(clock.get());
    }
    try (Engine engine = open(disk.afterPowerLoss())) {
      Store store = engine.connect();
      assertThat(Fixtures.readAll(store, table, ReadView.UNBOUNDED)).isEqualTo(rows);
      assertThat(Fixtures.readAll(store, table, 6)).isEqualTo(rows.subList(0, 1));
      assertThat(Fixtures.readAll(store, table, 5)).isEmpty();
      assertThat(engine.parts().timeline().clock().nowMillis()).isEqualTo(clock.get());
    }
  }

  /** A zone whose rules can be replaced. */
  private static final class Revised extends ZoneRulesProvider {
    static final String ID = "Test/Revised";

    ZoneRules rules = ZoneId.of("America/Chicago").getRules();

    @Override
    protected Set<String> provideZoneIds() {
      return Set.of(ID);
    }

    @Override
    protected ZoneRules provideRules(String zoneId, boolean forCaching) {
      return rules;
    }

    @Override
    protected NavigableMap<String, ZoneRules> provideVersions(String zoneId) {
      return new TreeMap<>(Map.of("1", rules));
    }
  }

  @Test
  void aRevisionOfTheZonesRulesHidesNoWrite() {
    Revised zone = new Revised();
    ZoneRulesProvider.registerProvider(zone);
    Instant winter = Instant.parse("2020-01-15T12:00:00Z");
    TableSchema table;
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      table = create(store, DataType.DATE, false, NO_HISTORY, Revised.ID);
      Fixtures.upsert(store, table, List.of(List.of(1L, winter, 1L), List.of(2L, winter, 1L)));
      store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
    }
    zone.rules = ZoneId.of("America/New_York").getRules();
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      Fixtures.upsert(store, table, List.of(List.of(1L, winter, 2L)));
      delete(store, table, List.of(List.of(2L, winter)));
      assertThat(Fixtures.readAll(store, table, ReadView.UNBOUNDED))
          .containsExactly(List.of(1L, winter, 2L));
    }
  }

  @Test
  void rowsWrittenDuringACompactionAreFoundByTheirTimes() {
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      TableSchema table = create(store, DataType.BIGINT, false, NO_HISTORY);
      Fixtures.upsert(store, table, List.of(List.of(1L, 7L, 0L), List.of(1L, 50L, 0L)));
      delete(store, table, List.of(List.of(1L, 7L)));
      clock.addAndGet(10);
      disk.onBlobWrite = () -> {
        disk.onBlobWrite = () -> {};
        Fixtures.upsert(store, table, List.of(List.of(1L, 7L, 1L), List.of(2L, 90L, 2L)));
      };
      engine.compactor().compact(engine.parts().catalog().require(Fixtures.NAME), Depth.MERGE);
      for (long time : new long[] {7, 50, 90}) {
        Plan scan = new Plan.Scan(
            table,
            table.columns().subList(1, 2),
            compare(Operator.EQUAL, DataType.BIGINT, time),
            Plan.Direction.ANY);
        assertThat(Fixtures.read(store, scan, new ReadView(null, ReadView.UNBOUNDED)))
            .containsExactly(List.of(time));
      }
    }
  }
}
