package io.bennu.rpc;

import static io.bennu.api.type.DataType.BIGINT;
import static io.bennu.api.type.DataType.VARCHAR;
import static io.bennu.rpc.Fixtures.PATIENCE;
import static io.bennu.rpc.Fixtures.assertFails;
import static io.bennu.rpc.Fixtures.commit;
import static io.bennu.rpc.Fixtures.drain;
import static io.bennu.rpc.Fixtures.eventually;
import static io.bennu.rpc.Fixtures.inBackground;
import static io.bennu.rpc.Fixtures.result;
import static io.bennu.rpc.Fixtures.row;
import static io.bennu.rpc.Fixtures.run;
import static io.bennu.rpc.Fixtures.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What {@link Store}'s Javadoc promises. Every kind of store passes it unchanged. */
public abstract class StoreContract extends RawContract {
  private static final TableName U = new TableName("S", "U");
  private static final Object[] NONE = {};

  @Test
  void onlySessionsOfOneDatabaseShareItsId() {
    Store stranger = closeLater(create(folder.resolve("second")).connect());
    assertThat(store.databaseId())
        .isEqualTo(other.databaseId())
        .isNotEqualTo(stranger.databaseId());
  }

  @Test
  void tablesAreCreatedChangedAndDropped() {
    TableSchema second = define(creation(U, TableOptions.DEFAULT));
    assertThat(other.tables(ReadView.UNBOUNDED)).containsExactly(table, second);
    assertFails(SqlError.TABLE_EXISTS, () -> define(creation(U, TableOptions.DEFAULT)))
        .contains("S.U");

    commit(store, upsert(1L, 10L, "x"));
    Ddl.ColumnDefinition added =
        new Ddl.ColumnDefinition(new Ddl.ColumnName("C", "D"), BIGINT, false, 5L);
    define(new Ddl.AddColumns(T, false, List.of(added)));
    table = define(new Ddl.DropColumns(T, false, List.of(new Ddl.ColumnName("", "N"))));
    assertThat(read()).containsExactly(row(1L, "x", 5L));

    assertThat(define(new Ddl.DropTable(T, false))).isNull();
    assertThat(define(new Ddl.DropTable(T, true))).isNull();
    assertFails(SqlError.UNKNOWN_TABLE, () -> define(new Ddl.DropTable(T, false)));
    TableSchema again = define(creation(T, TableOptions.DEFAULT));
    assertThat(again.id()).isNotIn(table.id(), second.id());
    assertThat(run(store, scan(again), ReadView.LATEST)).isEmpty();
  }

  @Test
  void eachKindOfWriteAppliesInOrder() {
    commit(store, insert(1L, 10L, "a"), upsert(2L, 20L, "b"), upsert(3L), upsert(4L, 40L, "d"));
    commit(other, upsert(1L, 11L), delete(2L), delete(4L), upsert(4L, 41L), upsert(5L), delete(5L));
    commit(
        store, write(table, Write.Kind.UPSERT, null, List.of(row(6L, 1L, ""), row(6L, null, ""))));
    assertThat(read())
        .containsExactly(
            row(1L, 11L, "a"), row(3L, null, null), row(4L, 41L, null), row(6L, null, ""));
  }

  @Test
  void aFailedCommitChangesNoTable() {
    TableSchema second = define(creation(U, TableOptions.DEFAULT));
    commit(store, upsert(1L, 10L, "a"));
    Write elsewhere = write(second, Write.Kind.UPSERT, null, List.of(row(9L)));
    assertFails(SqlError.DUPLICATE_KEY, () -> commit(store, elsewhere, upsert(2L), insert(1L)));
    assertFails(SqlError.DUPLICATE_KEY, () -> commit(store, elsewhere, insert(3L), insert(3L)));
    assertFails(SqlError.NULL_NOT_ALLOWED, () -> commit(store, elsewhere, upsert(null, 1L)))
        .contains("T.K");
    assertThat(read()).containsExactly(row(1L, 10L, "a"));
    assertThat(run(store, scan(second), ReadView.LATEST)).isEmpty();
  }

  @Test
  void aWriteConflictsOnlyWithLaterCommitsToItsRows() {
    load(3);
    try (Snapshot snapshot = store.snapshot()) {
      read(at(snapshot));
      commit(other, upsert(1L, -1L), upsert(7L));
      for (long key : new long[] {1, 7}) {
        assertFails(
            SqlError.CONFLICT,
            () -> commit(store, write(table, Write.Kind.UPSERT, snapshot, List.of(row(key, 5L)))));
      }
      commit(store, write(table, Write.Kind.DELETE, snapshot, List.of(row(0L), row(2L))));
    }
    assertThat(read()).containsExactly(row(1L, -1L, "group 1"), row(7L, null, null));
  }

  @Test
  void aSnapshotOutlastsCommitsAndCompactionAndACursorOutlastsIt() {
    List<List<Object>> loaded = load(60_000);
    Snapshot snapshot = store.snapshot();
    commit(store, delete(0L));
    commit(other, upsert(59_999L, 0L, "new"));
    define(new Ddl.Compact(T));
    Cursor cursor = store.prepare(scan(table)).open(NONE, at(snapshot));
    snapshot.close();
    snapshot.close();
    define(new Ddl.Compact(T));
    assertThat(drain(scan(table).types(), cursor)).isEqualTo(loaded);
    assertThat(read()).hasSize(59_999).endsWith(row(59_999L, 0L, "new"));
  }

  @Test
  void openCursorsEachKeepTheStateThatTheyStartedIn() {
    List<List<Object>> loaded = load(60_000);
    PreparedPlan plan = store.prepare(scan(table));
    Cursor before = plan.open(NONE, ReadView.LATEST);
    commit(store, delete(59_999L));
    Cursor after = plan.open(NONE, ReadView.LATEST);
    Cursor abandoned = plan.open(NONE, ReadView.LATEST);
    assertThat(abandoned.next().rowCount()).isPositive();
    abandoned.close();
    abandoned.close();
    assertThat(drain(scan(table).types(), after)).isEqualTo(loaded.subList(0, 59_999));
    assertThat(drain(scan(table).types(), before)).isEqualTo(loaded);
  }

  @Test
  void aTimeBoundSeesEarlierVersionsAndSchemas() throws Exception {
    assertThat(store.commit(new Commit(List.of(upsert(1L, 1L, "old")), 100))).isEqualTo(100);
    store.commit(new Commit(List.of(upsert(1L, 2L)), 200));
    long deleted = commit(store, delete(1L));
    assertThat(read(new ReadView(null, 100))).isEmpty();
    assertThat(read(new ReadView(null, 200))).containsExactly(row(1L, 1L, "old"));
    assertThat(read(new ReadView(null, deleted))).containsExactly(row(1L, 2L, "old"));
    assertThat(read(new ReadView(null, deleted + 1))).isEmpty();

    eventually("the clock has moved", () -> System.currentTimeMillis() > deleted + 1);
    TableSchema altered = define(new Ddl.AddColumns(T, false, List.of(column("A", "M", BIGINT))));
    assertThat(store.table(T, altered.timestamp())).contains(table);
    assertThat(store.tables(altered.timestamp() + 1)).containsExactly(altered);
  }

  @Test
  void aReadOfDroppedHistoryIsRefused() throws Exception {
    table = define(creation(U, new TableOptions(0, "0", true, new Retention(0, 1, false))));
    long first = commit(store, upsert(1L, 1L));
    eventually("the clock has moved", () -> System.currentTimeMillis() > first + 1);
    long second = commit(store, upsert(1L, 2L));
    eventually("the clock has moved", () -> System.currentTimeMillis() > second + 1);
    define(new Ddl.Compact(U));
    assertFails(
        SqlError.SNAPSHOT_TOO_OLD,
        () -> store.prepare(scan(table)).open(NONE, new ReadView(null, first + 1)));
    assertThat(read()).containsExactly(row(1L, 2L, null));
  }

  @Test
  void plansAndWritesOfAnOldSchemaAreRefused() {
    PreparedPlan plan = store.prepare(scan(table));
    plan.open(NONE, ReadView.LATEST).close();
    other.define(
        new Ddl.DropColumns(T, false, List.of(new Ddl.ColumnName("B", "S"))), Commit.CLOCK);
    assertFails(SqlError.STALE_SCHEMA, () -> plan.open(NONE, ReadView.LATEST));
    assertFails(SqlError.STALE_SCHEMA, () -> commit(store, upsert(1L, 1L, "gone")));
    commit(store, upsert(1L, 1L));
    other.define(new Ddl.DropTable(T, false), Commit.CLOCK);
    assertFails(SqlError.STALE_SCHEMA, () -> commit(store, upsert(1L, 1L)));
  }

  @Test
  void aPlanRunsAgainWithOtherParameters() {
    load(10);
    Plan from = new Plan.Scan(
        table,
        table.columns().subList(0, 1),
        test(Operator.GREATER, KEY, new Expr.Parameter(0, BIGINT)),
        Plan.Direction.REVERSE);
    PreparedPlan plan = store.prepare(from);
    Object[] parameters = {7L};
    Cursor first = plan.open(parameters, ReadView.LATEST);
    parameters[0] = 8.5;
    assertThat(drain(from.types(), plan.open(parameters, ReadView.LATEST)))
        .containsExactly(row(9L));
    assertThat(drain(from.types(), first)).containsExactly(row(9L), row(8L));
    parameters[0] = null;
    Cursor empty = plan.open(parameters, ReadView.LATEST);
    assertThat(empty.next()).isNull();
    assertThat(empty.next()).isNull();
    assertFails(SqlError.BAD_CAST, () -> run(store, from, ReadView.LATEST, "seven"))
        .contains("seven");
  }

  @Test
  void aFailureWhileReadingKeepsItsKind() {
    load(10);
    Expr quotient = new Expr.Call(Operator.DIVIDE, List.of(KEY, KEY), BIGINT);
    assertFails(
        SqlError.DIVISION_BY_ZERO,
        () -> run(store, new Plan.Project(scan(table), List.of(quotient)), ReadView.LATEST));
    assertThat(read()).hasSize(10);
  }

  @Test
  void largeValuesAndCommitsArriveWhole() {
    List<List<Object>> rows = LongStream.range(0, 40)
        .mapToObj(key -> row(key, key, (key + "é").repeat(key == 9 ? 1_500_000 : 30_000)))
        .toList();
    commit(store, write(table, Write.Kind.INSERT, null, rows));
    assertThat(read().equals(rows)).isTrue();
    Plan echo = new Plan.Rows(List.of(VARCHAR), List.of(List.of(new Expr.Parameter(0, VARCHAR))));
    Object large = rows.get(9).get(2);
    assertThat(run(store, echo, ReadView.LATEST, large).equals(List.of(row(large))))
        .isTrue();
  }

  @Test
  void statisticsMakeTheEstimateExact() {
    load(500);
    commit(store, delete(1L), upsert(2L));
    define(new Ddl.UpdateStatistics(T));
    assertThat(other.estimateRows(table.id())).isEqualTo(499);
  }

  @Test
  void aTableLockHoldsOthersBackUntilItsSessionUnlocksCommitsOrEnds() throws Exception {
    TableSchema second = define(creation(U, TableOptions.DEFAULT));
    Store holder = closeLater(sessions.connect());
    Runnable write = () -> commit(holder, upsert(1L, 1L, "held"));
    for (Runnable release : List.of(holder::unlockTable, write, holder::close)) {
      commit(store, upsert(1L, 0L, "before"));
      holder.lockTable(table.id());
      Future<Long> waiting = inBackground(() -> commit(other, upsert(1L, 2L, "waited")));
      commit(store, write(second, Write.Kind.UPSERT, null, List.of(row(1L))));
      settle();
      assertThat(waiting).isNotDone();
      assertThat(read()).containsExactly(row(1L, 0L, "before"));
      release.run();
      result(waiting);
      assertThat(read()).containsExactly(row(1L, 2L, "waited"));
    }
    store.unlockTable();
  }

  @Test
  void cancelEndsAWaitForATableLock() throws Exception {
    store.lockTable(table.id());
    for (Runnable wait : List.<Runnable>of(
        () -> commit(other, upsert(1L, 2L, "waited")), () -> other.lockTable(table.id()))) {
      Future<Boolean> waiting = inBackground(() -> {
        wait.run();
        return true;
      });
      eventually("the wait has ended", () -> {
        other.cancel();
        return waiting.isDone();
      });
      assertFails(SqlError.CANCELLED, waiting::get);
    }
    store.unlockTable();
    commit(other, upsert(2L, 2L, "later"));
    assertThat(read()).containsExactly(row(2L, 2L, "later"));
  }

  @Test
  void concurrentIncrementsAreNotLost() throws Exception {
    commit(store, upsert(1L, 0L));
    List<Future<Integer>> workers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      Store session = closeLater(sessions.connect());
      workers.add(inBackground(() -> increment(session, 25)));
    }
    for (Future<Integer> worker : workers) {
      result(worker);
    }
    assertThat(read()).containsExactly(row(1L, 100L, null));
  }

  private int increment(Store session, int times) {
    int done = 0;
    while (done < times) {
      try (Snapshot snapshot = session.snapshot()) {
        long count = (Long) run(session, scan(table), at(snapshot)).get(0).get(1);
        commit(session, write(table, Write.Kind.UPSERT, snapshot, List.of(row(1L, count + 1))));
        done++;
      } catch (BennuException e) {
        assertThat(e.error()).isEqualTo(SqlError.CONFLICT);
      }
    }
    return done;
  }

  /** Counts the triples of 10,000 rows that pass a test, which would take hours. */
  private Future<List<List<Object>>> startEndlessRead() {
    load(10_000);
    Plan keys = new Plan.Scan(table, table.columns().subList(0, 1), null, Plan.Direction.ANY);
    Plan pairs = new Plan.Join(Plan.JoinType.INNER, keys, keys, List.of(), null);
    Plan triples = new Plan.Join(
        Plan.JoinType.INNER,
        pairs,
        keys,
        List.of(),
        test(Operator.LESS, KEY, new Expr.Field(2, BIGINT)));
    Plan count = new Plan.Aggregate(
        triples,
        List.of(),
        List.of(new AggregateCall(AggregateCall.Kind.COUNT, null, false, null, BIGINT)));
    return inBackground(() -> run(store, count, ReadView.LATEST));
  }

  @Test
  void cancelStopsTheRunningReadAndNoLaterOne() throws Exception {
    Future<List<List<Object>>> reading = startEndlessRead();
    settle();
    other.ping(PATIENCE);
    eventually("the read has stopped", () -> {
      store.cancel();
      return reading.isDone();
    });
    assertFails(SqlError.CANCELLED, reading::get);

    Cursor idle = store.prepare(scan(table)).open(NONE, ReadView.LATEST);
    store.cancel();
    assertThat(drain(scan(table).types(), idle)).hasSize(10_000);
  }

  @Test
  void closingStopsTheRunningReadAndRefusesLaterCalls() throws Exception {
    Future<List<List<Object>>> reading = startEndlessRead();
    Snapshot snapshot = other.snapshot();
    settle();
    store.close();
    store.close();
    assertThatThrownBy(() -> result(reading)).hasCauseInstanceOf(BennuException.class);
    assertFails(SqlError.CONNECTION_CLOSED, () -> store.ping(PATIENCE));
    assertFails(SqlError.CONNECTION_CLOSED, () -> commit(store, upsert(-1L)));
    assertFails(SqlError.CONNECTION_CLOSED, this::read);
    assertThat(run(other, scan(table), at(snapshot))).hasSize(10_000);
  }
}
