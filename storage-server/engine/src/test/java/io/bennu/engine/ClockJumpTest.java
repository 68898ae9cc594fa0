package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Plan;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The system's clock is set forward and back, while the database is open and while it is not. */
@ExtendWith(QuietLog.class)
class ClockJumpTest {
  private static final long YEAR = Duration.ofDays(365).toMillis();
  private static final long[] JUMPS = {1, 50, 4_000, 60_000, 3_600_000, YEAR};

  private final AtomicLong clock = new AtomicLong(50 * YEAR);
  private Disk disk = new Disk();
  private Engine engine;
  private Store store;
  private TableSchema table;

  private void create(Retention retention) {
    open();
    table = Fixtures.createSimple(store, NAME, retention);
  }

  private void open() {
    engine = disk.open(Fixtures.resources(Fixtures.tiny(1 << 14), 1 << 22, clock::get));
    store = engine.connect();
  }

  private void losePower() {
    disk = disk.afterPowerLoss();
    close();
    open();
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private long put(long key, long value) {
    return Fixtures.upsert(store, table, List.of(List.of(key, value)));
  }

  private List<Object> values(ReadView view) {
    Plan scan = new Plan.Scan(table, table.columns(), null, Plan.Direction.FORWARD);
    return Fixtures.read(store, scan, view).stream().map(row -> row.get(1)).toList();
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void theLastWriteWinsAndHistoryAndTheFeedKeepTheOrderOfCommits(long seed) {
    create(new Retention(Retention.FOREVER, 1, false));
    Random random = new Random(seed);
    NavigableMap<Long, Long> past = new TreeMap<>();
    long position = 0;
    for (long value = 0; value < 100; value++) {
      clock.addAndGet(JUMPS[random.nextInt(JUMPS.length)] * (random.nextBoolean() ? 1 : -1));
      switch (random.nextInt(6)) {
        case 0 -> losePower();
        case 1 -> store.define(new Ddl.Compact(NAME), Commit.CLOCK);
        case 2 -> position = Feeds.position(store);
        default -> {}
      }
      long timestamp = put(1, value);
      assertThat(past.higherKey(timestamp)).isNull();
      past.put(timestamp, value);
      assertThat(values(ReadView.LATEST)).containsExactly(value);
      List<List<Object>> changes = Feeds.changes(store, position, 10);
      assertThat(changes).extracting(change -> change.get(6)).containsExactly(value);
      position = Feeds.positionAfter(changes);
    }
    past.forEach(
        (time, value) -> assertThat(values(new ReadView(null, time + 1))).containsExactly(value));
    Checks.requireClean(engine);
  }

  @ParameterizedTest
  @ValueSource(longs = {1_000, 3_600_000})
  void noLaterCommitSharesATimestampThatWasGivenOut(long jump) {
    create(Retention.DEFAULT);
    clock.addAndGet(-jump);
    for (long value = 0; value < 5; value++) {
      put(1, value);
      long timestamp = store.lastCommitTimestamp().orElseThrow();
      put(1, -1);
      assertThat(values(new ReadView(null, timestamp + 1))).containsExactly(value);
    }
  }

  @Test
  void aSnapshotOutlastsAJumpPastItsRowsTtlAndHistory() {
    create(Retention.DEFAULT.withTtl(60_000));
    put(1, 10);
    try (Snapshot snapshot = store.snapshot()) {
      clock.addAndGet(YEAR);
      put(2, 20);
      store.define(new Ddl.Compact(NAME), Commit.CLOCK);
      clock.addAndGet(-YEAR);

      assertThat(values(new ReadView(snapshot, ReadView.UNBOUNDED))).containsExactly(10L);
    }
  }

  @Test
  void aRowThatWasSeenToExpireStaysSoWhenTheClockGoesBack() {
    create(Retention.DEFAULT.withTtl(60_000));
    put(1, 10);
    clock.addAndGet(120_000);
    assertThat(values(ReadView.LATEST)).isEmpty();
    clock.addAndGet(-120_000);

    assertThat(values(ReadView.LATEST)).isEmpty();
  }

  @Test
  void aJumpForwardAndBackThatNoStatementSawCostsNothing() {
    create(Retention.DEFAULT.withTtl(60_000));
    put(1, 10);
    clock.addAndGet(YEAR);
    losePower();
    clock.addAndGet(-YEAR);

    assertThat(put(2, 20)).isEqualTo(clock.get());
    assertThat(values(ReadView.LATEST)).containsExactly(10L, 20L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void timeRunsOnWhileTheClockIsFarBehind(boolean restart) {
    create(Retention.DEFAULT.withTtl(20));
    clock.addAndGet(YEAR);
    put(1, 10);
    clock.addAndGet(-YEAR);
    if (restart) {
      losePower();
    }
    long written = put(1, 11);
    for (int i = 0; i < 10_000 && !values(ReadView.LATEST).isEmpty(); i++) {
      LockSupport.parkNanos(1_000_000);
    }

    assertThat(values(ReadView.LATEST)).isEmpty();
    assertThat(put(1, 12)).isGreaterThanOrEqualTo(written + 20);
    assertThat(values(new ReadView(null, written + 1))).containsExactly(11L);
    clock.addAndGet(2 * YEAR);
    assertThat(put(1, 13)).isEqualTo(clock.get());
  }
}
