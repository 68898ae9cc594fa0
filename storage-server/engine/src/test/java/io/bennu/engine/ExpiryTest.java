package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static io.bennu.engine.Fixtures.errorOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.tablet.Tablet;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a TTL hides, and when compaction may drop it. The clock is fake. */
class ExpiryTest {
  private static final long NOW = ReadView.UNBOUNDED;
  private static final Retention TTL_100 = new Retention(500, 1, false, 100);
  private static final List<Object> N_ONLY = Arrays.asList(1L, 10L, null);

  private final AtomicLong clock = new AtomicLong(1_000);
  private final Disk disk = new Disk();
  private final Engine engine =
      disk.open(Fixtures.resources(Fixtures.tiny(1 << 14), 1 << 24, clock::get));
  private final Store store = engine.connect();

  @AfterEach
  void close() {
    engine.close();
  }

  private TableSchema table() {
    return store.table(NAME, NOW).orElseThrow();
  }

  private Write write(Write.Kind kind, Snapshot readAt, Object... values) {
    return Fixtures.write(
        table(),
        kind,
        table().columns().subList(0, values.length),
        List.of(List.of(values)),
        readAt);
  }

  private void commit(Write write) {
    store.commit(new Commit(List.of(write), Commit.CLOCK));
  }

  private void upsertAt(long millis, Object... values) {
    clock.set(millis);
    commit(write(Write.Kind.UPSERT, null, values));
  }

  private List<List<Object>> readAt(long millis) {
    clock.set(millis);
    return readBefore(NOW);
  }

  private List<List<Object>> readBefore(long before) {
    return Fixtures.readAll(store, store.table(NAME, before).orElseThrow(), before);
  }

  private void compactAt(long millis) {
    clock.set(millis);
    store.define(new Ddl.Compact(NAME), Commit.CLOCK);
  }

  private void setTtlAt(long millis, long ttl) {
    clock.set(millis);
    TableOptions options = table().options().withRetention(TTL_100.withTtl(ttl), Map.of());
    store.define(new AlterTable.SetOptions(NAME, table().version(), options), Commit.CLOCK);
  }

  @Test
  void aRowExpiresWholeFromItsLastWriteAndComesBackWithoutItsCells() {
    Fixtures.createSimple(store, NAME, TTL_100);
    upsertAt(2_000, 1L, 5L, "kept");
    upsertAt(2_099, 1L, 6L);

    assertThat(readAt(2_198)).containsExactly(List.of(1L, 6L, "kept"));
    assertThat(readAt(2_199)).isEmpty();
    upsertAt(2_199, 1L, 10L);
    assertThat(readAt(2_199)).containsExactly(N_ONLY);
    assertThat(readBefore(2_199)).containsExactly(List.of(1L, 6L, "kept"));
  }

  @Test
  void aSnapshotKeepsWhatATtlExpiresThatWasSetInTheSameMillisecond() {
    Fixtures.createSimple(store, NAME, TTL_100.withTtl(Retention.FOREVER));
    upsertAt(2_000, 1L, 5L, "old");
    upsertAt(3_000, 2L, 6L, "new");
    Plan scan = new Plan.Scan(table(), table().columns(), null, Plan.Direction.FORWARD);
    try (Snapshot snapshot = store.snapshot()) {
      Cursor cursor = store.prepare(scan).open(new Object[0], new ReadView(snapshot, NOW));
      setTtlAt(3_000, 100);
      compactAt(9_000);
      assertThat(Fixtures.drain(cursor, scan.types()))
          .containsExactly(List.of(1L, 5L, "old"), List.of(2L, 6L, "new"));
    }
  }

  @Test
  void droppingTheWritesThatKeptARowAliveLosesNoCell() {
    Fixtures.createSimple(store, NAME, new Retention(0, 1, false, 100));
    upsertAt(2_000, 1L, 0L, "kept");
    for (long millis = 2_050; millis <= 3_000; millis += 50) {
      upsertAt(millis, 1L, millis);
      compactAt(millis);
    }
    store.commit(new Commit(List.of(write(Write.Kind.UPSERT, null, 1L, 7L)), 3_000));

    assertThat(readAt(3_050)).containsExactly(List.of(1L, 7L, "kept"));
  }

  @Test
  void theHorizonIsTheLastMomentAtWhichADroppedRowWasAlive() {
    Fixtures.createSimple(store, NAME, TTL_100);
    upsertAt(2_000, 1L, 10L);

    compactAt(2_599);
    assertThat(readBefore(2_100)).containsExactly(N_ONLY);
    compactAt(2_600);
    assertThat(errorOf(() -> readBefore(2_100))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
    assertThat(readBefore(2_101)).isEmpty();
  }

  @Test
  void aSnapshotKeepsItsTimeAndItsRows() {
    Fixtures.createSimple(store, NAME, new Retention(0, 1, false, 100));
    upsertAt(2_000, 1L, 10L);
    try (Snapshot snapshot = store.snapshot()) {
      compactAt(9_000);

      Plan scan = new Plan.Scan(table(), table().columns(), null, Plan.Direction.ANY);
      assertThat(Fixtures.read(store, scan, new ReadView(snapshot, NOW))).containsExactly(N_ONLY);
      assertThat(readAt(9_000)).isEmpty();
    }
  }

  @Test
  void aLongerTtlBringsNothingBackAndAShorterOneLeavesThePast() {
    Fixtures.createSimple(store, NAME, TTL_100);
    upsertAt(2_000, 2L, 20L);
    upsertAt(2_050, 1L, 10L);
    setTtlAt(2_120, Retention.FOREVER);
    assertThat(readAt(5_000)).containsExactly(N_ONLY);

    setTtlAt(5_001, 10);
    assertThat(readAt(5_001)).isEmpty();
    assertThat(readBefore(5_001)).containsExactly(N_ONLY);
  }

  @Test
  void anInsertTakesAnExpiredKey() {
    Fixtures.createSimple(store, NAME, TTL_100);
    upsertAt(2_000, 1L, 5L, "old");
    clock.set(2_099);
    assertThat(errorOf(() -> commit(write(Write.Kind.INSERT, null, 1L, 10L))))
        .isEqualTo(SqlError.DUPLICATE_KEY);

    clock.set(2_100);
    commit(write(Write.Kind.INSERT, null, 1L, 10L));
    assertThat(readAt(2_100)).containsExactly(N_ONLY);
  }

  @Test
  void anUpdateLosesToAnExpiryUnlessItHoldsTheTablesLock() {
    Fixtures.createSimple(store, NAME, TTL_100);
    upsertAt(2_000, 1L, 5L, "kept");
    clock.set(2_090);
    try (Snapshot read = store.snapshot()) {
      clock.set(2_110);
      Write update = write(Write.Kind.UPSERT, read, 1L, 6L);
      assertThat(errorOf(() -> commit(update))).isEqualTo(SqlError.CONFLICT);

      store.lockTable(table().id());
      commit(update);
    }
    assertThat(readAt(2_189)).containsExactly(List.of(1L, 6L, "kept"));
    assertThat(readAt(2_190)).isEmpty();
  }

  @Test
  void aBackdatedWriteThatLandsDuringACompactionStillSavesItsRow() {
    Fixtures.createSimple(store, NAME, new Retention(0, 1, false, 100));
    upsertAt(2_000, 1L, 5L, "kept");
    upsertAt(2_090, 2L, 20L, "other");
    disk.onBlobWrite = () -> {
      disk.onBlobWrite = () -> {};
      store.commit(new Commit(List.of(write(Write.Kind.UPSERT, null, 1L, 6L)), 2_080));
    };
    compactAt(2_150);

    assertThat(readAt(2_150)).containsExactly(List.of(1L, 6L, "kept"), List.of(2L, 20L, "other"));
  }

  @Test
  void aGroupThatHasExpiredWholeIsNotRead() {
    Fixtures.createSimple(store, NAME, TTL_100);
    clock.set(2_000);
    Fixtures.upsert(
        store,
        table(),
        LongStream.range(0, 12).mapToObj(key -> List.<Object>of(key, key)).toList());
    compactAt(2_000);
    engine.parts().catalog().require(NAME).tablets().list().stream()
        .flatMap(Tablet::blobs)
        .forEach(Blob::uncache);
    AtomicInteger reads = new AtomicInteger();
    disk.onRead = reads::incrementAndGet;

    assertThat(readAt(2_100)).isEmpty();
    assertThat(reads).hasValue(0);
  }

  @Test
  void deletingWhatIsNotThereLeavesThePastReadable() {
    Fixtures.createSimple(store, NAME, new Retention(0, 1, false));
    upsertAt(2_000, 1L, 10L);
    upsertAt(2_000, 2L, 20L);
    for (long millis : List.of(3_000L, 4_000L, 5_000L)) {
      clock.set(millis);
      commit(write(Write.Kind.DELETE, null, 2L));
      commit(write(Write.Kind.DELETE, null, 3L));
    }
    compactAt(6_000);

    assertThat(errorOf(() -> readBefore(3_000))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
    assertThat(readBefore(3_001)).containsExactly(N_ONLY);
  }
}
