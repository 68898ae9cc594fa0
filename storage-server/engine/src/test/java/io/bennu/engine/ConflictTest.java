package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Serializable reads, row locks and table locks. */
class ConflictTest {
  private final Disk disk = new Disk();
  private final Engine engine = disk.open(Resources.SHARED);
  private final Store store = engine.connect();
  private final Store other = engine.connect();
  private TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT);

  @AfterEach
  void close() {
    engine.close();
  }

  private void put(Store session, long key, long n) {
    Fixtures.upsert(session, table, List.of(List.of(key, n)));
  }

  /** The rows whose first key column has one of the values. */
  private List<List<Object>> get(Store session, TableSchema from, Snapshot at, long... values) {
    List<Expr> operands = new ArrayList<>(List.of(new Expr.Field(0, DataType.BIGINT)));
    LongStream.of(values).forEach(value -> operands.add(new Expr.Literal(value, DataType.BIGINT)));
    List<Column> columns = from.columns().subList(0, 2);
    Expr among = new Expr.Call(Operator.IN, operands, DataType.BOOLEAN);
    return Fixtures.read(
        session,
        new Plan.Scan(from, columns, among, Plan.Direction.ANY),
        new ReadView(at, ReadView.UNBOUNDED));
  }

  private SqlError commit(
      Store session, Write.Kind kind, Snapshot readAt, Snapshot reads, long... keys) {
    List<List<Object>> rows = LongStream.of(keys).mapToObj(List::<Object>of).toList();
    Write write = Fixtures.write(table, kind, table.columns().subList(0, 1), rows, readAt);
    return Fixtures.errorOf(() -> session.commit(new Commit(List.of(write), Commit.CLOCK, reads)));
  }

  /** Writes a row that no test reads. */
  private SqlError commitAfterReading(Snapshot reads) {
    return commit(store, Write.Kind.UPSERT, null, reads, -1);
  }

  private TableSchema createIndexOnN() {
    store.define(
        Indexes.create("BY_N", false, List.of(Indexes.column("N", DataType.BIGINT)), null),
        Commit.CLOCK);
    table = store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
    return store.indexes(table.id()).get(0).storage();
  }

  @Test
  void aSearchOfAnIndexConflictsOnlyWithRowsThatEnterOrLeaveIt() {
    put(store, 1, 10);
    TableSchema index = createIndexOnN();
    Snapshot tens = store.serializableSnapshot();
    Snapshot twenties = store.serializableSnapshot();
    assertThat(get(store, index, tens, 10)).hasSize(1);
    assertThat(get(store, index, twenties, 20)).isEmpty();

    put(other, 1, 10);
    put(other, 2, 15);
    assertThat(commitAfterReading(tens)).isNull();
    put(other, 1, 11);
    assertThat(commitAfterReading(tens)).isEqualTo(SqlError.CONFLICT);
    assertThat(commitAfterReading(twenties)).isNull();
    put(other, 2, 20);
    assertThat(commitAfterReading(twenties)).isEqualTo(SqlError.CONFLICT);
  }

  @Test
  void aSearchOfAnIndexThatIsNoLongerKeptUpConflicts() {
    TableSchema index = createIndexOnN();
    Snapshot reads = store.serializableSnapshot();
    get(store, index, reads, 10);
    other.define(
        new IndexDdl.Alter(Fixtures.NAME, "BY_N", false, IndexDdl.Action.DISABLE), Commit.CLOCK);
    table = store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
    put(other, 1, 10);
    assertThat(commitAfterReading(reads)).isEqualTo(SqlError.CONFLICT);
  }

  @Test
  void moreReadsThanAreRememberedOneByOneStillConflict() {
    Snapshot reads = store.serializableSnapshot();
    for (long from = 0; from < 300_000; from += 30_000) {
      get(
          store,
          table,
          reads,
          LongStream.range(from, from + 30_000).map(k -> 2 * k).toArray());
    }
    put(other, 700_000, 0);
    assertThat(commitAfterReading(reads)).isNull();
    put(other, 1234, 0);
    assertThat(commitAfterReading(reads)).isEqualTo(SqlError.CONFLICT);
  }

  @Test
  void aLockConflictsLikeAWriteAndChangesNothing() {
    put(store, 1, 10);
    Snapshot mine = store.snapshot();
    Snapshot theirs = other.snapshot();
    assertThat(commit(other, Write.Kind.LOCK, theirs, null, 1, 2)).isNull();

    assertThat(commit(store, Write.Kind.LOCK, mine, null, 1)).isEqualTo(SqlError.CONFLICT);
    assertThat(commit(store, Write.Kind.DELETE, mine, null, 1)).isEqualTo(SqlError.CONFLICT);
    assertThat(commit(store, Write.Kind.LOCK, mine, null, 3)).isNull();
    put(other, 4, 40);
    assertThat(commit(store, Write.Kind.LOCK, mine, null, 4)).isEqualTo(SqlError.CONFLICT);
    assertThat(commit(store, Write.Kind.LOCK, store.snapshot(), null, 1, 4)).isNull();
    try (Engine reopened = disk.afterPowerLoss().open(Resources.SHARED)) {
      assertThat(get(reopened.connect(), table, null, 1, 2, 3)).containsExactly(List.of(1L, 10L));
    }
  }

  @Test
  void moreLocksThanAreRememberedOneByOneStillConflict() {
    Snapshot mine = store.snapshot();
    long[] keys = LongStream.range(0, 150_000).toArray();
    assertThat(commit(other, Write.Kind.LOCK, other.snapshot(), null, keys)).isNull();
    assertThat(commit(store, Write.Kind.LOCK, mine, null, 0)).isEqualTo(SqlError.CONFLICT);
    assertThat(commit(store, Write.Kind.LOCK, store.snapshot(), null, 0)).isNull();
  }

  @Test
  void onlyTheHolderOfATableLockSeesACommitThatIsStillBeingLogged() {
    Semaphore logging = new Semaphore(0);
    Semaphore logged = new Semaphore(0);
    disk.onAppend = () -> {
      logging.release();
      logged.acquireUninterruptibly();
    };
    CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> put(other, 1, 10));
    try {
      logging.acquireUninterruptibly();
      assertThat(get(store, table, null, 1)).isEmpty();
      store.lockTable(table.id());
      assertThat(get(store, table, null, 1)).containsExactly(List.of(1L, 10L));
      assertThat(get(engine.connect(), table, null, 1)).isEmpty();
    } finally {
      logged.release();
    }
    store.unlockTable();
    assertThat(get(engine.connect(), table, null, 1)).hasSize(1);
    writer.join();
  }

  @Test
  @Timeout(20)
  void twoSessionsThatEachWriteTheOthersLockedTableBothFinish() {
    TableSchema second = Fixtures.createSimple(store, new TableName("", "U"), Retention.DEFAULT);
    store.lockTable(table.id());
    other.lockTable(second.id());
    CompletableFuture<Void> crossing = CompletableFuture.runAsync(() -> put(other, 1, 10));
    Fixtures.upsert(store, second, List.of(List.of(2L, 20L)));
    crossing.join();
    assertThat(get(store, table, null, 1)).containsExactly(List.of(1L, 10L));
    assertThat(get(store, second, null, 2)).containsExactly(List.of(2L, 20L));
  }

  @Test
  void aTransactionalTableRefusesChosenTimestamps() {
    table = Fixtures.createSimple(
        store,
        new TableName("", "U"),
        new TableOptions(0, "0", true, Retention.DEFAULT, false, false, true, Map.of()));
    Write write = Fixtures.write(
        table, Write.Kind.UPSERT, table.columns().subList(0, 1), List.of(List.of(1L)), null);
    assertThat(Fixtures.errorOf(() -> store.commit(new Commit(List.of(write), 5))))
        .isEqualTo(SqlError.UNSUPPORTED);
    assertThat(get(store, table, null, 1)).isEmpty();
  }
}
