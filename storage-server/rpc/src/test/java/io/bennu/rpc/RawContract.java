package io.bennu.rpc;

import static io.bennu.rpc.Fixtures.assertFails;
import static io.bennu.rpc.Fixtures.inBackground;
import static io.bennu.rpc.Fixtures.result;
import static io.bennu.rpc.Fixtures.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellCondition;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Cells;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeyRange;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every store does with raw tables. */
abstract class RawContract extends DynamicContract {
  private static final TableName R = new TableName("", "R");
  private static final byte[] FOO = bytes("foo");
  private static final List<DataType> CELL = List.of(
      DataType.VARCHAR, DataType.VARCHAR, DataType.VARCHAR, DataType.BIGINT, DataType.VARCHAR);

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private TableSchema createRaw(Retention retention) {
    return define(
        new RawDdl.Create(R, false, List.of("A", "B"), new TableOptions(0, "0", true, retention)));
  }

  private static CellEdit put(long timestamp, String value) {
    return CellEdit.put("A", FOO, timestamp, bytes(value));
  }

  private static Mutated mutate(Store session, CellEdit... edits) {
    return session.mutate(R, List.of(new RowMutation(bytes("aaaaa"), List.of(edits))));
  }

  private static CellScan scanOf(TableName name, CellFilter filter) {
    return new CellScan(name, List.of(KeyRange.ALL), false, filter, CellScan.ALL_ROWS);
  }

  private List<Object> values(long before, int versions) {
    CellFilter filter = new CellFilter(CellFilter.ALL_COLUMNS, null, 0, Long.MAX_VALUE, versions);
    return Fixtures.drain(CELL, store.readCells(scanOf(R, filter), new ReadView(null, before)))
        .stream()
        .map(cell -> cell.get(4))
        .toList();
  }

  private List<Object> values() {
    return values(ReadView.UNBOUNDED, CellFilter.ALL_VERSIONS);
  }

  @Test
  void aReadGivesTheNewestVersionUpToItsTime() {
    createRaw(new Retention(0, 2, false));
    mutate(store, put(15, "y"), put(4, "m"));
    define(new Ddl.Compact(R));
    assertThat(values(ReadView.UNBOUNDED, 1)).containsExactly("y");
    assertThat(values(11, 1)).containsExactly("m");
    assertThat(values(3, 1)).isEmpty();
    mutate(store, CellEdit.deleteVersion("A", FOO, 15));
    assertThat(values()).containsExactly("m");
    assertThat(values(11, 1)).containsExactly("m");
  }

  @Test
  void aDeleteRemovesWhatIsDatedAheadAndHidesNoLaterPut() {
    createRaw(Retention.DEFAULT);
    mutate(store, put(Long.MAX_VALUE, "ahead"));
    assertThat(values()).containsExactly("ahead");
    mutate(store, CellEdit.deleteRow());
    assertThat(values()).isEmpty();
    mutate(store, put(7, "old"));
    mutate(store, CellEdit.deleteColumn("A", FOO));
    assertThat(values(8, 1)).containsExactly("old");
    mutate(store, put(1, "older"));
    assertThat(values()).containsExactly("older");
    assertFails(SqlError.SNAPSHOT_TOO_OLD, () -> values(8, 1));
    assertThat(values(Long.MAX_VALUE - 1, 1)).containsExactly("older");
  }

  @Test
  void aVersionFarAheadDoesNotExpireTheOneBeneathIt() {
    createRaw(new Retention(0, 2, false, 3_600_000));
    mutate(store, put(Commit.CLOCK, "now"), put(Long.MAX_VALUE, "ahead"));
    assertThat(values()).containsExactly("ahead", "now");
  }

  @Test
  void aPastThatWasLostWithItsNewestVersionIsRefused() {
    createRaw(Retention.DEFAULT);
    mutate(store, put(3, "m"), put(1_000, "y"));
    mutate(store, CellEdit.deleteVersion("A", FOO, 1_000), CellEdit.deleteRow());
    assertFails(SqlError.SNAPSHOT_TOO_OLD, () -> values(1_001, 1));
  }

  @Test
  void aLongerRetentionBringsNoVersionBack() {
    TableSchema raw = createRaw(new Retention(0, 1, false));
    mutate(store, put(1, "released"), put(2, "kept"));
    TableOptions longer = raw.options().withRetention(new Retention(60_000, 3, false), Map.of());
    define(new AlterTable.SetOptions(R, raw.version(), longer));
    mutate(store, put(3, "new"));
    assertThat(values()).containsExactly("new", "kept");
  }

  @Test
  void theHorizonRefusesOnlyReadsWithABound() {
    createRaw(new Retention(0, 1, false));
    mutate(store, put(4, "m"), put(Long.MAX_VALUE, "y"));
    assertThat(values()).containsExactly("y");
    define(new Ddl.Compact(R));
    assertFails(SqlError.SNAPSHOT_TOO_OLD, () -> values(11, 1));
    mutate(store, CellEdit.put("A", bytes("other"), 1, bytes("x")));
    assertThat(values()).containsExactly("y", "x");
  }

  @Test
  void aMutationThatIsRefusedWritesNothing() {
    createRaw(Retention.DEFAULT);
    CellEdit good = put(Commit.CLOCK, "text");
    assertFails(SqlError.UNKNOWN_FAMILY, () -> mutate(store, good, CellEdit.put("C", FOO, 1, FOO)))
        .contains("'C'", "[A, B]");
    assertFails(SqlError.BAD_ARGUMENT, () -> mutate(store, good, put(-2, "x")));
    assertFails(SqlError.BAD_CAST, () -> mutate(store, good, CellEdit.increment("A", FOO, 1)));
    CellEdit most = CellEdit.increment("B", FOO, Long.MAX_VALUE);
    assertFails(SqlError.OUT_OF_RANGE, () -> mutate(store, good, most, most));
    assertFails(SqlError.NOT_WRITABLE, () -> store.mutate(T, List.of()));
    assertFails(
        SqlError.UNSUPPORTED,
        () -> store.readCells(scanOf(T, CellFilter.ALL), ReadView.LATEST).next());
    assertFails(
        SqlError.INVALID_SQL,
        () -> define(new Ddl.AddColumns(R, false, List.of(column("A", "N", DataType.BIGINT)))));
    assertThat(values()).isEmpty();

    define(new RawDdl.AddFamilies(R, List.of("C")));
    mutate(store, CellEdit.put("C", FOO, 1, FOO));
    assertThat(values()).containsExactly("foo");
    define(new Ddl.Truncate(R, false, false));
    assertThat(values()).isEmpty();
  }

  @Test
  void concurrentIncrementsAndChecksLoseNothing() throws Exception {
    createRaw(Retention.DEFAULT);
    RowMutation claim = new RowMutation(
        bytes("aaaaa"),
        new CellCondition("B", FOO, CellCondition.Test.ABSENT, new byte[0]),
        List.of(CellEdit.put("B", FOO, Commit.CLOCK, FOO), CellEdit.increment("A", FOO, 1_000)),
        List.of(CellEdit.increment("A", FOO, 1)));
    Function<Store, Long> wins = session -> IntStream.range(0, 25)
        .filter(any -> session.mutate(R, List.of(claim)).held().get(0))
        .count();
    Future<Long> theirs = inBackground(() -> wins.apply(other));
    assertThat(wins.apply(store) + result(theirs)).isEqualTo(1);
    assertThat(mutate(store, CellEdit.increment("A", FOO, 0)).sums()).containsExactly(1_049L);
  }

  @Test
  void rowsOfARawTableAreScannedAndWrittenLikeAnyOthers() {
    TableSchema raw = createRaw(Retention.DEFAULT);
    Column foo = Column.dynamic(0, "A", "foo", DataType.VARCHAR);
    Plan plan = new Plan.Scan(raw, List.of(foo), null, Plan.Direction.FORWARD);
    List<Object> row = row(bytes("aaaaa"), "mine");
    Snapshot before = store.serializableSnapshot();
    assertThat(Fixtures.run(store, plan, at(before))).isEmpty();
    mutate(other, CellEdit.put("B", FOO, 1, FOO));
    assertThat(Fixtures.run(store, plan, ReadView.LATEST)).containsExactly(row((Object) null));

    assertFails(
        SqlError.CONFLICT,
        () -> store.commit(new Commit(List.of(upsert(1L)), Commit.CLOCK, before)));
    assertFails(
        SqlError.CONFLICT,
        () -> Fixtures.commit(store, dynamic(raw, Write.Kind.UPSERT, before, foo, row)));
    assertFails(
        SqlError.DUPLICATE_KEY,
        () -> Fixtures.commit(store, dynamic(raw, Write.Kind.INSERT, null, foo, row)));
    Fixtures.commit(store, dynamic(raw, Write.Kind.UPSERT, null, foo, row));
    assertThat(values()).containsExactly("mine", "foo");
    Fixtures.commit(store, write(raw, Write.Kind.DELETE, null, List.of(row.subList(0, 1))));
    assertThat(Fixtures.run(store, plan, ReadView.LATEST)).isEmpty();
  }

  @Test
  void aTenantReadsOnlyItsOwnCells() {
    TableSchema shared = define(new Ddl.CreateTable(
        R,
        false,
        List.of(column("", "TENANT", DataType.VARCHAR), column("", "K", DataType.VARCHAR)),
        List.of(new Ddl.KeyDefinition("TENANT", false), new Ddl.KeyDefinition("K", false)),
        new TableOptions(3, "0", true, Retention.DEFAULT, true, false, false, Map.of()),
        List.of()));
    Column note = Column.dynamic(0, "0", "note", DataType.VARCHAR);
    for (String tenant : List.of("ac", "acme", "bolt")) {
      Store session = closeLater(sessions.connect(tenant));
      TableSchema seen = session.table(shared.name(), ReadView.UNBOUNDED).orElseThrow();
      long at =
          Fixtures.commit(session, dynamic(seen, Write.Kind.UPSERT, null, note, row("k", tenant)));
      List<List<Object>> own =
          List.of(row("k", "0", "_0", at, "x"), row("k", "0", "note", at, tenant));
      assertThat(
              Fixtures.drain(CELL, session.readCells(scanOf(R, CellFilter.ALL), ReadView.LATEST)))
          .isEqualTo(own);
      TableSchema cells = Cells.of(seen);
      Plan plan = new Plan.Scan(cells, cells.columns().subList(0, 5), null, Plan.Direction.FORWARD);
      assertThat(Fixtures.run(session, plan, ReadView.LATEST)).isEqualTo(own);
    }
  }
}
