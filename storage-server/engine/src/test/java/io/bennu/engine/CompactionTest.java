package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static io.bennu.engine.Fixtures.createSimple;
import static io.bennu.engine.Fixtures.errorOf;
import static io.bennu.engine.Fixtures.readAll;
import static io.bennu.engine.Fixtures.upsert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What compaction keeps, drops and leaves unread. */
class CompactionTest {
  private static final long NOW = ReadView.UNBOUNDED;

  private final AtomicLong clock = new AtomicLong(1_000);
  private final Disk disk = new Disk();
  private Engine engine = open();
  private Store store = engine.connect();

  private Engine open() {
    return disk.open(Fixtures.resources(Fixtures.tiny(1 << 14), 1 << 24, clock::get));
  }

  private void reopen() {
    engine.close();
    engine = open();
    store = engine.connect();
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private void compactAt(long millis) {
    clock.set(millis);
    store.define(new Ddl.Compact(NAME), Commit.CLOCK);
  }

  private void sweepAt(long millis) {
    clock.set(millis);
    for (int steps = 0; engine.compactor().sweep(); steps++) {
      assertThat(steps).isLessThan(100);
    }
  }

  private void setAt(TableSchema table, long millis, long value) {
    clock.set(millis);
    upsert(store, table, List.of(List.of(1L, value)));
  }

  private void deleteAt(TableSchema table, long millis, List<List<Object>> keys) {
    clock.set(millis);
    Write write =
        Fixtures.write(table, Write.Kind.DELETE, table.columns().subList(0, 1), keys, null);
    store.commit(new Commit(List.of(write), Commit.CLOCK));
  }

  private Object valueBefore(TableSchema table, long before) {
    return readAll(store, table, before).get(0).get(1);
  }

  private static List<List<Object>> rows(int count, int width) {
    return LongStream.range(0, count)
        .mapToObj(key -> List.<Object>of(key, key, "text " + key).subList(0, width))
        .toList();
  }

  @Test
  void keepsAReplacedVersionForTheHistoryAndThenRefusesOnlyItsTime() {
    TableSchema table = createSimple(store, NAME, new Retention(500, 1, false));
    setAt(table, 2_000, 1);
    setAt(table, 3_000, 2);

    compactAt(3_499);
    assertThat(valueBefore(table, 3_000)).isEqualTo(1L);

    compactAt(3_500);
    reopen();
    assertThatThrownBy(() -> valueBefore(table, 3_000)).hasMessageContaining("CurrentSCN=3001");
    assertThat(valueBefore(table, 3_001)).isEqualTo(2L);
  }

  @Test
  void keepsTheNewestVersionsBeyondTheHistory() {
    TableSchema table = createSimple(store, NAME, new Retention(0, 3, false));
    for (long value = 2; value <= 5; value++) {
      setAt(table, 1_000 * value, value);
    }
    compactAt(9_000);

    assertThat(valueBefore(table, 3_001)).isEqualTo(3L);
    assertThat(errorOf(() -> valueBefore(table, 3_000))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsDeletedVersionsOnlyIfAsked(boolean keepDeleted) {
    TableSchema table = createSimple(store, NAME, new Retention(0, 5, keepDeleted));
    setAt(table, 2_000, 1);
    deleteAt(table, 3_000, List.of(List.of(1L)));
    compactAt(9_000);

    assertThat(readAll(store, table, NOW)).isEmpty();
    assertThat(errorOf(() -> assertThat(valueBefore(table, 2_500)).isEqualTo(1L)))
        .isEqualTo(keepDeleted ? null : SqlError.SNAPSHOT_TOO_OLD);
  }

  @Test
  void anOpenSnapshotHoldsVersionsBack() {
    TableSchema table = createSimple(store, NAME, new Retention(0, 1, false));
    setAt(table, 2_000, 1);
    Plan scan = new Plan.Scan(table, table.columns().subList(0, 2), null, Plan.Direction.FORWARD);
    try (Snapshot snapshot = store.snapshot()) {
      setAt(table, 3_000, 2);
      compactAt(9_000);
      assertThat(Fixtures.read(store, scan, new ReadView(snapshot, NOW)))
          .containsExactly(List.of(1L, 1L));
    }
  }

  @Test
  void aFilterPassesOverGroupsByTheirBoundsOnlyWhileThoseHold() {
    TableSchema table = createSimple(store, NAME, Retention.DEFAULT);
    upsert(store, table, rows(12, 2));
    compactAt(2_000);
    reopen();
    Expr large = new Expr.Call(
        Operator.GREATER,
        List.of(new Expr.Field(0, DataType.BIGINT), new Expr.Literal(99L, DataType.BIGINT)),
        DataType.BOOLEAN);
    Plan query = new Plan.Filter(
        new Plan.Scan(table, table.columns().subList(1, 2), null, Plan.Direction.ANY), large);
    int before = disk.partsRead();
    assertThat(Fixtures.read(store, query, ReadView.LATEST)).isEmpty();
    assertThat(disk.partsRead() - before).as("the list and two directories").isEqualTo(3);

    setAt(table, 3_000, 100);
    assertThat(Fixtures.read(store, query, ReadView.LATEST)).as("in the delta").hasSize(1);
    engine.compactor().compact(engine.parts().catalog().require(NAME), Depth.MINOR);
    assertThat(Fixtures.read(store, query, ReadView.LATEST)).as("in a patch").hasSize(1);
    setAt(table, 4_000, 1);
    compactAt(5_000);
    assertThat(Fixtures.read(store, query, new ReadView(null, 3_500)))
        .as("in the history")
        .hasSize(1);
  }

  @Test
  void aHotRowIsReadAndCompactedWithoutItsOldVersions() {
    TableSchema table = createSimple(store, NAME, new Retention(100_000, 1, false));
    for (long millis = 2_000; millis < 7_000; millis++) {
      setAt(table, millis, millis);
    }
    compactAt(7_000);
    reopen();
    int before = disk.partsRead();
    setAt(table, 8_000, 8_000);
    compactAt(8_000);
    assertThat(valueBefore(table, NOW)).isEqualTo(8_000L);
    assertThat(disk.partsRead() - before).isLessThan(12);
    assertThat(valueBefore(table, 4_321)).isEqualTo(4_320L);

    compactAt(200_000);
    assertThat(disk.storedBytes()).isLessThan(400);
  }

  @Test
  void splitsAGrowingTableAndTrimsTheLog() {
    TableSchema table = createSimple(store, NAME, Retention.DEFAULT);
    upsert(store, table, rows(200, 3));
    assertThat(disk.logRecords()).isOne();
    compactAt(2_000);
    reopen();

    assertThat(disk.logRecords()).isZero();
    assertThat(engine.parts().catalog().require(NAME).tablets().list()).hasSizeBetween(10, 13);
    assertThat(store.estimateRows(table.id())).isEqualTo(200);
    assertThat(readAll(store, table, NOW)).isEqualTo(rows(200, 3));
  }

  @Test
  void givesBackTheSpaceOfDeletedRows() {
    TableSchema table = createSimple(store, NAME, new Retention(0, 1, false));
    upsert(store, table, rows(200, 3));
    compactAt(2_000);
    assertThat(disk.storedBytes()).isPositive();

    deleteAt(table, 3_000, rows(200, 1));
    compactAt(4_000);
    assertThat(disk.storedBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "MINOR", "MAJOR"})
  void sweepingGivesBackDeletedRowsOnceTheirHistoryRunsOut(String whereTheDeletesAre) {
    TableSchema table = createSimple(store, NAME, new Retention(500, 1, false));
    upsert(store, table, rows(200, 3));
    compactAt(2_000);
    deleteAt(table, 3_000, rows(200, 1));
    if (!whereTheDeletesAre.equals("delta")) {
      engine
          .compactor()
          .compact(engine.parts().catalog().require(NAME), Depth.valueOf(whereTheDeletesAre));
    }

    sweepAt(3_499);
    assertThat(readAll(store, table, 3_000)).hasSize(200);
    sweepAt(3_500);
    assertThat(disk.storedBytes()).isZero();
  }

  @Test
  void sweepingComesToAnEndWhereVersionsAreKept() {
    TableSchema table = createSimple(store, NAME, new Retention(500, 5, false));
    setAt(table, 2_000, 1);
    setAt(table, 3_000, 2);
    compactAt(3_000);
    sweepAt(9_000);

    assertThat(valueBefore(table, 3_000)).isEqualTo(1L);
  }

  @Test
  void aDroppedTableHasAPastUntilItsHistoryRunsOut() {
    TableSchema old = createSimple(store, NAME, new Retention(500, 1, false));
    setAt(old, 2_000, 1);
    compactAt(3_000);
    store.define(new Ddl.DropTable(NAME, false), Commit.CLOCK);
    TableSchema fresh = createSimple(store, NAME, Retention.DEFAULT);

    assertThat(store.table(NAME, 2_500)).contains(old);
    assertThat(valueBefore(old, 2_500)).isEqualTo(1L);
    assertThat(errorOf(() -> readAll(store, old, NOW))).isEqualTo(SqlError.STALE_SCHEMA);
    assertThat(store.table(NAME, NOW)).contains(fresh);

    sweepAt(4_000);
    reopen();
    assertThat(errorOf(() -> readAll(store, old, 2_500))).isEqualTo(SqlError.STALE_SCHEMA);
    assertThat(errorOf(() -> store.table(NAME, 2_500))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
    assertThat(disk.storedBytes()).isZero();
  }

  @Test
  void aScanReadsOnlyTheFamiliesOfItsColumns() {
    TableSchema table = createSimple(store, NAME, Retention.DEFAULT);
    upsert(store, table, rows(12, 3));
    compactAt(2_000);
    int groups = 2;

    for (int families = 0; families <= 2; families++) {
      reopen();
      int before = disk.partsRead();
      Plan scan = new Plan.Scan(
          table, table.columns().subList(1, 1 + families), null, Plan.Direction.FORWARD);
      assertThat(Fixtures.read(store, scan, ReadView.LATEST)).hasSize(12);
      int directories = Math.min(1, families);
      assertThat(disk.partsRead() - before).isEqualTo(1 + (directories + families) * groups);
    }
  }

  @Test
  void aDeleteHidesABackdatedWriteThatLandsWhileItIsBeingDropped() {
    TableSchema table = createSimple(store, NAME, new Retention(0, 1, false));
    upsert(store, table, rows(3, 2));
    deleteAt(table, 3_000, List.of(List.of(1L)));
    disk.onBlobWrite = () -> {
      disk.onBlobWrite = () -> {};
      Write late = Fixtures.write(
          table, Write.Kind.UPSERT, table.columns().subList(0, 1), List.of(List.of(1L)), null);
      store.commit(new Commit(List.of(late), 2_000));
    };
    compactAt(4_000);

    assertThat(readAll(store, table, NOW)).extracting(row -> row.get(0)).containsExactly(0L, 2L);
  }

  @Test
  void aCompactionThatDiesLeavesNothingBehind() {
    TableSchema table = createSimple(store, NAME, Retention.DEFAULT);
    upsert(store, table, rows(50, 3));
    disk.onBlobWrite = () -> {
      throw SqlError.STORAGE_FAILURE.with("The disk is full.");
    };
    assertThat(errorOf(() -> compactAt(2_000))).isEqualTo(SqlError.STORAGE_FAILURE);
    assertThat(disk.storedBytes()).isPositive();

    long leftOver = disk.storedBytes();
    assertThat(errorOf(() -> compactAt(2_000))).isEqualTo(SqlError.STORAGE_FAILURE);
    assertThat(disk.storedBytes()).isLessThanOrEqualTo(leftOver);

    disk.onBlobWrite = () -> {};
    upsert(store, table, rows(1, 3));
    reopen();
    assertThat(disk.storedBytes()).isZero();
    assertThat(readAll(store, table, NOW)).isEqualTo(rows(50, 3));
  }

  @Test
  void aCommitIsNotSeenUntilItIsLogged() {
    TableSchema table = createSimple(store, NAME, Retention.DEFAULT);
    setAt(table, 2_000, 1);
    disk.logFailure = SqlError.STORAGE_FAILURE.with("The disk is broken.");
    assertThat(errorOf(() -> setAt(table, 3_000, 2))).isEqualTo(SqlError.COMMIT_OUTCOME_UNKNOWN);
    assertThatThrownBy(() -> setAt(table, 4_000, 3)).hasMessage("The disk is broken.");
    assertThat(valueBefore(table, NOW)).isEqualTo(1L);

    disk.logFailure = null;
    setAt(table, 5_000, 4);
    reopen();
    assertThat(valueBefore(table, 5_000)).isEqualTo(2L);
    assertThat(valueBefore(table, NOW)).isEqualTo(4L);
  }

  @Test
  void aWritePlannedBeforeAnAlterIsStale() {
    TableSchema table = createSimple(store, NAME, Retention.DEFAULT);
    store.define(
        new Ddl.AddColumns(NAME, false, List.of(Fixtures.column("", "N", DataType.BIGINT, null))),
        Commit.CLOCK);

    assertThat(errorOf(() -> setAt(table, 2_000, 1))).isEqualTo(SqlError.STALE_SCHEMA);
  }

  @Test
  void timestampsNeverGoBackAcrossARestart() {
    TableSchema table = createSimple(store, NAME, Retention.DEFAULT);
    setAt(table, 5_000, 1);
    compactAt(5_000);
    clock.set(2_000);
    reopen();

    assertThat(upsert(store, table, List.of(List.of(1L, 2L)))).isEqualTo(5_000);
    assertThat(valueBefore(table, NOW)).isEqualTo(2L);
  }
}
