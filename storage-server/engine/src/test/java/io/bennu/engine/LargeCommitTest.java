package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.engine.bulk.BulkSizes;
import io.bennu.engine.compaction.Depth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What others see of a large commit while it is written, and what a failure at any step leaves. */
class LargeCommitTest {
  private static final int ROWS = 40;
  private static final IndexDdl.Create BY_N =
      Indexes.create("BY_N", true, List.of(Indexes.column("N", DataType.BIGINT)), null);

  private final Disk disk = new Disk();
  private final Engine engine = open(disk);
  private final Store store = engine.connect();
  private final Store other = engine.connect();
  private final TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT);
  private final Thread owner = Thread.currentThread();

  private static Engine open(Disk disk) {
    Engine engine = disk.open(Fixtures.withLargeCommits(
        Fixtures.resources(Fixtures.tiny(1 << 14), 1 << 24, System::currentTimeMillis)));
    engine.resources().maintenance().leave(engine.compactor());
    return engine;
  }

  @AfterEach
  void close() {
    disk.onBlobWrite = () -> {};
    disk.onForcedWrite = () -> {};
    engine.close();
  }

  private static List<List<Object>> rows(int count, long shift) {
    return LongStream.range(0, count)
        .mapToObj(k -> List.<Object>of(k, k + shift, "s"))
        .toList();
  }

  private List<List<Object>> read(Store on, ReadView view) {
    TableSchema now = on.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
    return Fixtures.read(on, new Plan.Scan(now, now.columns(), null, Plan.Direction.FORWARD), view);
  }

  private void writeAll(int count, long shift) {
    Fixtures.upsert(
        store, store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow(), rows(count, shift));
  }

  /** Runs the action once, at the next write of a blob. */
  private void halfWay(Runnable action) {
    disk.onBlobWrite = () -> {
      if (Thread.currentThread().equals(owner)) {
        disk.onBlobWrite = () -> {};
        action.run();
      }
    };
  }

  @Test
  void aLossOfPowerAtAnyStepLeavesAllOrNothing() {
    store.define(BY_N, Commit.CLOCK);
    writeAll(ROWS, 0);
    List<Disk> crashes = new ArrayList<>();
    disk.onForcedWrite = () -> crashes.add(disk.afterPowerLoss());

    writeAll(2 * ROWS, 1);
    Set<List<List<Object>>> outcomes = new LinkedHashSet<>();
    for (Disk crash : List.copyOf(crashes)) {
      try (Engine again = open(crash)) {
        Store session = again.connect();
        List<List<Object>> found = read(session, ReadView.LATEST);
        outcomes.add(found);
        TableSchema now = session.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
        Indexes.requireAgreement(session, now, session.indexes(table.id()).get(0), ReadView.LATEST);
        assertThat(Feeds.changes(session, 0, 1000)).hasSize(found.size() == ROWS ? ROWS : 3 * ROWS);
      }
    }
    assertThat(outcomes).containsExactly(rows(ROWS, 0), rows(2 * ROWS, 1));
  }

  @Test
  void aSnapshotFromHalfWayNeverSeesItAndConflicts() {
    TableSchema second = Fixtures.createSimple(store, new TableName("", "U"), Retention.DEFAULT);
    writeAll(ROWS, 0);
    List<Snapshot> taken = new ArrayList<>();
    halfWay(() -> {
      Fixtures.upsert(other, second, rows(1, 0));
      taken.add(other.snapshot());
      assertThat(read(other, ReadView.LATEST)).isEqualTo(rows(ROWS, 0));
    });
    writeAll(2 * ROWS, 1);
    engine.compactor().compact(engine.parts().catalog().get(table.id()), Depth.MAJOR);
    assertThat(read(other, ReadView.LATEST)).isEqualTo(rows(2 * ROWS, 1));
    assertThat(read(other, new ReadView(taken.get(0), ReadView.UNBOUNDED)))
        .isEqualTo(rows(ROWS, 0));
    Write late =
        Fixtures.write(table, Write.Kind.UPSERT, table.columns(), rows(1, 5), taken.get(0));
    assertThat(Fixtures.errorOf(() -> other.commit(new Commit(List.of(late), Commit.CLOCK))))
        .isEqualTo(SqlError.CONFLICT);
  }

  @Test
  void aPositionFromHalfWayLeavesNoGapInTheFeed() {
    writeAll(ROWS, 0);
    long[] position = {0};
    halfWay(() -> position[0] = Feeds.position(other));
    writeAll(2 * ROWS, 1);
    assertThat(Feeds.changes(other, position[0], 1000)).hasSize(2 * ROWS);
  }

  @Test
  void writersOfItsTableAndReadsOfItsTimeWaitForIt() throws Exception {
    writeAll(ROWS, 0);
    Store reader = engine.connect();
    List<FutureTask<?>> waiting = List.of(
        new FutureTask<>(() -> read(
                reader, new ReadView(null, engine.parts().timeline().clock().nowMillis() + 1))
            .size()),
        new FutureTask<>(() -> Fixtures.upsert(other, table, rows(1, 9))));
    halfWay(() -> waiting.forEach(task -> {
      Thread thread = new Thread(task);
      thread.start();
      while (!task.isDone() && !isBlockedInStore(thread)) {
        LockSupport.parkNanos(1_000_000);
      }
      assertThat(task.isDone()).isFalse();
    }));
    writeAll(2 * ROWS, 1);
    assertThat(waiting.get(0).get()).isEqualTo(2 * ROWS);
    waiting.get(1).get();
    assertThat(read(store, ReadView.LATEST).get(0)).isEqualTo(rows(1, 9).get(0));
  }

  private static boolean isBlockedInStore(Thread thread) {
    return Arrays.stream(thread.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals("await")
            && frame.getClassName().matches(".*(LateCommits|TableLocks|BusyTables)"));
  }

  @Test
  void aCancelLeavesNoRowAndNoBlob() {
    writeAll(ROWS, 0);
    long stored = disk.storedBytes();
    halfWay(store::cancel);
    assertThat(Fixtures.errorOf(() -> writeAll(2 * ROWS, 1))).isEqualTo(SqlError.CANCELLED);
    assertThat(disk.storedBytes()).isEqualTo(stored).isPositive();
    assertThat(read(other, ReadView.LATEST)).isEqualTo(rows(ROWS, 0));
    writeAll(ROWS, 2);
    assertThat(read(other, ReadView.LATEST)).isEqualTo(rows(ROWS, 2));
  }

  @Test
  void aSortedIndexBuildCatchesUpWithWriters() {
    Resources tiny = Fixtures.resources(Fixtures.tiny(1 << 14), 1 << 24, System::currentTimeMillis);
    Disk own = new Disk();
    try (Engine sorting = own.open(new Resources(
        tiny.cache(),
        tiny.maintenance(),
        tiny.sizes(),
        new CommitMemory.Pool(1 << 24, new BulkSizes(3_000, 2, 2_000, 4_000, 0)),
        tiny.wallMillis()))) {
      sorting.resources().maintenance().leave(sorting.compactor());
      Store builder = sorting.connect();
      TableSchema filled = Fixtures.createSimple(builder, Fixtures.NAME, Retention.DEFAULT);
      Fixtures.upsert(builder, filled, rows(ROWS, 0));
      own.onBlobWrite = () -> {
        own.onBlobWrite = () -> {};
        // Two rows swap their unique values, and one is new.
        Fixtures.upsert(
            sorting.connect(),
            filled,
            List.of(List.of(1L, 30L), List.of(30L, 1L), List.of(99L, 99L)));
      };
      builder.define(BY_N, Commit.CLOCK);
      TableSchema now = Feeds.table(builder);
      assertThat(Indexes.requireAgreement(
              builder, now, builder.indexes(now.id()).get(0), ReadView.LATEST))
          .isEqualTo(ROWS + 1);
    }
  }

  @Test
  void aDraftTableShowsOnlyIfItsSessionFinishesIt() {
    TableName name = new TableName("", "D");
    Ddl draft = new Ddl.DraftTable(new Ddl.CreateTable(
        name,
        false,
        List.of(Fixtures.column("", "K", DataType.BIGINT, null)),
        List.of(),
        table.options(),
        List.of()));
    Store vanishing = engine.connect();
    vanishing.define(draft, Commit.CLOCK);
    assertThat(vanishing.table(name, ReadView.UNBOUNDED)).isPresent();
    assertThat(other.table(name, ReadView.UNBOUNDED)).isEmpty();
    assertThat(other.tables(ReadView.UNBOUNDED)).hasSize(1);
    assertThat(vanishing.tables(ReadView.UNBOUNDED)).hasSize(1);
    assertThat(survives(name)).isFalse();
    vanishing.close();
    store.define(draft, Commit.CLOCK);
    store.define(new Ddl.EndDraft(name, true), Commit.CLOCK);
    assertThat(other.table(name, ReadView.UNBOUNDED)).isPresent();
    assertThat(survives(name)).isTrue();
  }

  private boolean survives(TableName name) {
    try (Engine again = open(disk.afterPowerLoss())) {
      return again.connect().table(name, ReadView.UNBOUNDED).isPresent();
    }
  }
}
