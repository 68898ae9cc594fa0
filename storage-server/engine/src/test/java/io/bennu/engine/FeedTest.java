package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Store;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The change feed has no gap and no repeat, and costs what its changes do. */
class FeedTest {
  private static final long HISTORY = 1_000;
  private static final Retention RETENTION = new Retention(HISTORY, 1, false);
  private static final int GROUP_ROWS = 50;
  private static final int ROWS = 10_000;

  private final AtomicLong clock = new AtomicLong(1_000);
  private final Disk disk = new Disk();

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("bennu.seeds", 8));
  }

  private Engine open(Disk on) {
    Sizes sizes = new Sizes(
        GROUP_ROWS, 1 << 14, 2_000, 1 << 20, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 2);
    return on.open(Fixtures.resources(sizes, 1 << 24, clock::get));
  }

  private static List<List<Object>> rows(LongStream keys, long value) {
    return keys.mapToObj(key -> List.<Object>of(key, value)).toList();
  }

  private static void compact(Engine engine, Depth depth) {
    engine.compactor().compact(engine.parts().catalog().require(Fixtures.NAME), depth);
  }

  /** The key of a change that {@link Feeds#changes} gave for the simple table. */
  private static long key(List<Object> change) {
    return (Long) change.get(5);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void givesTheModelsChangesOrRefusesPastTheHistory(long seed) {
    try (FeedHistory history = new FeedHistory(seed)) {
      for (int step = 0; step < 250; step++) {
        history.step();
      }
      assertThat(history.changesRead()).isPositive();
    }
  }

  @Test
  void resumesInsideALargeCommitThroughSplitsAndRestarts() {
    List<List<Object>> rows = new ArrayList<>(rows(LongStream.range(0, ROWS), 1));
    Collections.shuffle(rows, new Random(1));
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      Fixtures.upsert(store, Fixtures.createSimple(store, Fixtures.NAME, RETENTION), rows);
    }
    List<Object> keys = new ArrayList<>();
    for (long position = 0; keys.size() < ROWS; ) {
      try (Engine engine = open(disk)) {
        List<List<Object>> page = Feeds.changes(engine.connect(), position, 3_000);
        page.forEach(change -> keys.add(key(change)));
        position = Feeds.positionAfter(page);
        compact(engine, Depth.MERGE);
      }
    }
    assertThat(keys).isEqualTo(rows.stream().map(row -> row.get(0)).toList());
  }

  @Test
  void readsOnlyTheGroupsOfThePageThoughEveryGroupHasLaterChanges() {
    long position;
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, RETENTION);
      Fixtures.upsert(store, table, rows(LongStream.range(0, ROWS), 1));
      position = Feeds.position(store);
      Fixtures.upsert(
          store, table, rows(LongStream.range(0, ROWS).filter(key -> key % GROUP_ROWS == 0), 2));
      compact(engine, Depth.MAJOR);
    }
    try (Engine engine = open(disk)) {
      disk.forgetBlobsRead();
      assertThat(Feeds.changes(engine.connect(), position, 5)).hasSize(5);
      assertThat(disk.blobsRead()).isLessThan(ROWS / GROUP_ROWS / 10);
    }
  }

  @Test
  void pagesThroughBusyRowsWhileTheyAreArchivedAndTheReaderGoesBack() {
    int rounds = 700;
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, RETENTION);
      Fixtures.upsert(store, table, List.of(List.of(0L, 0L, "cold"), List.of(1L, 0L, "cold")));
      long position = Feeds.position(store);
      for (long value = 1; value <= rounds; value++) {
        Fixtures.upsert(store, table, rows(LongStream.of(0, 1), value));
      }
      Feeds.Pages pages = new Feeds.Pages(store);
      for (int seen = 0, page = 0; seen < 2 * rounds; page++) {
        List<List<Object>> changes = pages.after(position, 45);
        // Every third page is read twice in part.
        for (List<Object> change : changes.subList(0, page % 3 == 0 ? 1 : changes.size())) {
          long key = seen % 2;
          long old = seen++ / 2;
          assertThat(change.subList(1, 8))
              .containsExactly("UPDATE", key, old, "cold", key, old + 1, "cold");
          position = (Long) change.get(0);
        }
        if (page % 20 == 19) {
          compact(engine, Depth.MAJOR);
        }
      }
    }
  }

  @Test
  void givesItsSpaceBackAndStillServesAReaderWhoIsUpToDate() {
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, RETENTION);
      Fixtures.upsert(store, table, rows(LongStream.range(0, ROWS), 1));
      long last = Feeds.positionAfter(Feeds.changes(store, 0, ROWS));
      compact(engine, Depth.MAJOR);
      long withJournal = disk.storedBytes();
      clock.addAndGet(HISTORY - 1);
      engine.compactor().sweep();
      assertThat(Feeds.changes(store, last - 1, ROWS)).hasSize(1);
      clock.addAndGet(1);
      engine.compactor().sweep();
      assertThat(withJournal - disk.storedBytes()).isGreaterThan(ROWS / 20L);
      assertThat(Fixtures.errorOf(() -> Feeds.changes(store, last - 1, 1)))
          .isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
      clock.addAndGet(1_000 * HISTORY);
      Fixtures.upsert(store, table, rows(LongStream.of(3), 2));
      assertThat(Feeds.changes(store, last, ROWS)).map(FeedTest::key).containsExactly(3L);
    }
  }

  @Test
  void aChangeThatWasReadSurvivesALossOfPower() {
    Disk survivor;
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      TableSchema table =
          Fixtures.createSimple(store, Fixtures.NAME, new TableOptions(0, "0", false, RETENTION));
      Fixtures.upsert(store, table, rows(LongStream.of(1), 1));
      assertThat(Feeds.changes(store, 0, 9)).hasSize(1);
      Fixtures.upsert(store, table, rows(LongStream.of(2), 1));
      survivor = disk.afterPowerLoss();
    }
    try (Engine engine = open(survivor)) {
      assertThat(Feeds.changes(engine.connect(), 0, 9)).map(FeedTest::key).containsExactly(1L);
    }
  }

  @Test
  void followsConcurrentWritersAndCompactions() {
    int writes = 300;
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, RETENTION);
      CompletableFuture<?> writers = CompletableFuture.allOf(IntStream.range(0, 3)
          .mapToObj(writer -> CompletableFuture.runAsync(
              () -> {
                Store own = engine.connect();
                for (long value = 1; value <= writes; value++) {
                  Fixtures.upsert(own, table, rows(LongStream.of(writer, writer + 3), value));
                  if (value % 100 == 0) {
                    compact(engine, Depth.MINOR);
                  }
                }
              },
              work -> new Thread(work).start()))
          .toArray(CompletableFuture<?>[]::new));
      long[] values = new long[6];
      long position = 0;
      for (boolean more = true; more; ) {
        more = !writers.isDone();
        for (List<Object> change : Feeds.changes(store, position, 7)) {
          assertThat(change.get(6)).isEqualTo(++values[(int) key(change)]);
          position = (Long) change.get(0);
          more = true;
        }
      }
      writers.join();
      assertThat(values).containsOnly(writes);
    }
  }
}
