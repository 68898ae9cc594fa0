package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static io.bennu.engine.Fixtures.errorOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Maintenance;
import io.bennu.engine.compaction.Sizes;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Work that fails gives back its memory and its blobs, and holds up no other work. */
class FailureTest {
  private static final TableName OTHER = new TableName("", "U");

  private final Disk disk = new Disk();
  private final MemoryBudget budget = new MemoryBudget(1 << 26);

  private static void breakDown() {
    throw SqlError.STORAGE_FAILURE.with("The disk is broken.");
  }

  private Resources resources(Sizes sizes) {
    return new Resources(
        new PartCache(budget),
        new Maintenance(budget),
        sizes,
        new CommitMemory.Pool(budget),
        System::currentTimeMillis);
  }

  private static TableSchema fill(Store store, TableName name) {
    TableSchema table = Fixtures.createSimple(store, name, Retention.DEFAULT);
    Fixtures.upsert(store, table, rows(0));
    return table;
  }

  private static List<List<Object>> rows(long value) {
    return LongStream.range(0, 60).mapToObj(key -> List.<Object>of(key, value)).toList();
  }

  @Test
  void aQueryThatFindsNoRoomInTheHeapRunsOnceMore() {
    try (Engine engine =
        disk.open(Fixtures.resources(Sizes.DEFAULT, 0, System::currentTimeMillis))) {
      engine.resources().maintenance().leave(engine.compactor());
      Store store = engine.connect();
      TableSchema table = fill(store, Fixtures.NAME);
      engine.compactor().compact(engine.parts().catalog().get(table.id()), Depth.MAJOR);
      AtomicInteger failures = new AtomicInteger(2);
      disk.onRead = () -> {
        if (failures.getAndDecrement() > 0) {
          throw new OutOfMemoryError("Java heap space");
        }
      };
      assertThat(errorOf(() -> Fixtures.readAll(store, table, ReadView.UNBOUNDED)))
          .isEqualTo(SqlError.OUT_OF_MEMORY);

      failures.set(1);
      assertThat(Fixtures.readAll(store, table, ReadView.UNBOUNDED))
          .map(row -> row.subList(0, 2))
          .isEqualTo(rows(0));
      assertThat(failures).hasValueLessThan(0);
    }
  }

  @Test
  void anOpeningThatFailsKeepsNoMemory() {
    Disk crashed;
    try (Engine engine = disk.open(resources(Sizes.DEFAULT))) {
      Store store = engine.connect();
      TableSchema table = fill(store, NAME);
      List<Ddl.ColumnDefinition> columns = List.of(Fixtures.column("", "K", DataType.BIGINT, null));
      store.define(
          new Ddl.DraftTable(
              new Ddl.CreateTable(OTHER, false, columns, List.of(), table.options(), List.of())),
          Commit.CLOCK);
      crashed = disk.afterPowerLoss();
    }
    crashed.onForcedWrite = FailureTest::breakDown;

    assertThat(errorOf(() -> crashed.open(resources(Sizes.DEFAULT))))
        .isEqualTo(SqlError.STORAGE_FAILURE);
    assertThat(budget.free()).isEqualTo(budget.total());
  }

  @Test
  void ddlIsRefusedWholeIfACommitInFlightCannotBeLogged() throws Exception {
    try (Engine engine = disk.open(resources(Sizes.DEFAULT))) {
      Store store = engine.connect();
      TableSchema table = fill(store, NAME);
      FutureTask<SqlError> drop = new FutureTask<>(() ->
          errorOf(() -> engine.connect().define(new Ddl.DropTable(NAME, false), Commit.CLOCK)));
      Thread dropper = new Thread(drop);
      disk.logFailure = SqlError.STORAGE_FAILURE.with("The disk is broken.");
      disk.onAppend = () -> {
        disk.onAppend = () -> {};
        dropper.start();
        while (dropper.isAlive() && dropper.getState() != Thread.State.WAITING) {
          Thread.onSpinWait();
        }
      };

      assertThat(errorOf(() -> Fixtures.upsert(store, table, rows(1))))
          .isEqualTo(SqlError.COMMIT_OUTCOME_UNKNOWN);
      assertThat(drop.get()).isEqualTo(SqlError.STORAGE_FAILURE);
      assertThat(store.tables(ReadView.UNBOUNDED)).hasSize(1);
      disk.logFailure = null;
    }
  }

  @Test
  void aCompactionThatFailsKeepsNoMemoryAfterClosing() {
    try (Engine engine = disk.open(resources(Fixtures.tiny(1 << 14)))) {
      fill(engine.connect(), NAME);
      disk.onBlobWrite = () -> {
        if (budget.reserved(MemoryBudget.Use.MANIFESTS) > 0) {
          breakDown();
        }
      };
      assertThat(errorOf(() ->
              engine.compactor().compact(engine.parts().catalog().require(NAME), Depth.MINOR)))
          .isEqualTo(SqlError.STORAGE_FAILURE);
    }
    assertThat(budget.free()).isEqualTo(budget.total());
  }

  @Test
  void aLargeCommitThatIsRefusedAtItsLastStepLeavesNoBlob() {
    try (Engine engine = disk.open(Fixtures.withLargeCommits(resources(Fixtures.tiny(1 << 14))))) {
      Store store = engine.connect();
      TableSchema table = fill(store, NAME);
      TableSchema read = Fixtures.createSimple(store, OTHER, Retention.DEFAULT);
      long stored = disk.storedBytes();
      Snapshot snapshot = store.serializableSnapshot();
      Fixtures.read(
          store,
          new Plan.Scan(read, read.columns(), null, Plan.Direction.ANY),
          new ReadView(snapshot, ReadView.UNBOUNDED));
      disk.onForcedWrite = () -> {
        disk.onForcedWrite = () -> {};
        engine.connect().define(new Ddl.DropTable(OTHER, false, false), Commit.CLOCK);
      };
      Write write =
          Fixtures.write(table, Write.Kind.UPSERT, table.columns().subList(0, 2), rows(1), null);

      assertThat(errorOf(() -> store.commit(new Commit(List.of(write), Commit.CLOCK, snapshot))))
          .isEqualTo(SqlError.CONFLICT);
      assertThat(disk.storedBytes()).isEqualTo(stored);
    }
    assertThat(budget.free()).isEqualTo(budget.total());
  }

  @Test
  void aTableThatCannotBeReadDoesNotKeepOthersFromBeingFlushed() {
    try (Engine engine = disk.open(resources(Sizes.DEFAULT))) {
      fill(engine.connect(), NAME);
      engine.connect().define(new Ddl.Compact(NAME), Commit.CLOCK);
    }
    long never = Long.MAX_VALUE / 2;
    Resources resources = resources(new Sizes(2048, 1 << 20, never, never, 1, never, never));
    try (Engine engine = disk.open(resources)) {
      resources.maintenance().leave(engine.compactor());
      fill(engine.connect(), OTHER);
      Thread sweeper = Thread.currentThread();
      disk.onRead = () -> {
        if (Thread.currentThread().equals(sweeper)) {
          disk.onRead = () -> {};
          breakDown();
        }
      };
      resources.maintenance().join(engine.compactor());
      resources.maintenance().sweep();

      assertThat(engine.parts().catalog().require(OTHER).tablets().list().get(0).runs())
          .hasSize(1);
    }
  }

  @Test
  void aTableThatCannotBeReadDoesNotKeepOthersFromBeingSwept() throws InterruptedException {
    try (Engine engine = disk.open(resources(Sizes.DEFAULT))) {
      fill(engine.connect(), NAME);
      engine.connect().define(new Ddl.Compact(NAME), Commit.CLOCK);
    }
    Resources resources = resources(Sizes.DEFAULT);
    try (Engine engine = disk.open(resources)) {
      resources.maintenance().leave(engine.compactor());
      Store store = engine.connect();
      Retention none = new Retention(0, 1, false, Retention.FOREVER);
      TableSchema other = Fixtures.createSimple(store, OTHER, none);
      store.define(new Ddl.DropTable(OTHER, false, false), Commit.CLOCK);
      Thread.sleep(2);
      disk.onRead = FailureTest::breakDown;

      assertThat(engine.compactor().sweep()).isTrue();
      assertThat(engine.parts().catalog().get(other.id()).isPurged()).isTrue();
      assertThat(errorOf(engine.compactor()::sweep)).isEqualTo(SqlError.STORAGE_FAILURE);
      disk.onRead = () -> {};
    }
  }
}
