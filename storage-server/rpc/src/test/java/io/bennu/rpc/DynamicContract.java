package io.bennu.rpc;

import static io.bennu.rpc.Fixtures.assertFails;
import static io.bennu.rpc.Fixtures.commit;
import static io.bennu.rpc.Fixtures.inBackground;
import static io.bennu.rpc.Fixtures.result;
import static io.bennu.rpc.Fixtures.row;
import static io.bennu.rpc.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What every store does with dynamic columns, and with scans of a table's cells. */
abstract class DynamicContract extends TenantContract {
  private static final Column X = Column.dynamic(0, "A", "X", DataType.BIGINT);

  /** A write of one row: its key, and then one dynamic column. */
  static Write dynamic(
      TableSchema target, Write.Kind kind, Snapshot readAt, Column column, List<Object> row) {
    Column key = target.key().get(0).column();
    return new Write(
        target.id(),
        Write.ANY_VERSION,
        kind,
        List.of(key.id(), column.id()),
        Fixtures.batch(List.of(key.type(), column.type()), List.of(row)),
        readAt,
        List.of(),
        List.of(column));
  }

  private Write set(Column column, long key, Object value) {
    return dynamic(table, Write.Kind.UPSERT, null, column, row(key, value));
  }

  private List<Object> values(Column column, ReadView view) {
    return run(store, new Plan.Scan(table, List.of(column), null, Plan.Direction.FORWARD), view)
        .stream()
        .map(row -> row.get(0))
        .toList();
  }

  private Column declareX(DataType type) {
    table = define(new Ddl.AddColumns(T, false, List.of(column("A", "X", type))));
    return table.findColumn("A", "X").orElseThrow();
  }

  @Test
  void aDynamicCellGoesWithItsRowAndItsTable() {
    commit(store, set(X, 1, 10L), set(X, 2, 20L), set(X, 3, 30L), delete(3), upsert(3L));
    Snapshot before = store.snapshot();
    assertThat(values(X, at(before))).containsExactly(10L, 20L, null);
    commit(other, delete(1), upsert(1L));
    assertThat(values(X, ReadView.LATEST)).containsExactly(null, 20L, null);
    assertThat(values(X, at(before))).containsExactly(10L, 20L, null);
    assertFails(
        SqlError.CONFLICT,
        () -> commit(store, dynamic(table, Write.Kind.UPSERT, before, X, row(1L, 11L))));
    assertFails(
        SqlError.UNKNOWN_FAMILY,
        () -> commit(store, set(X, 2, 21L), set(Column.dynamic(0, "C", "X", X.type()), 2, 1L)));

    table = define(new Ddl.Truncate(T, false, false));
    commit(store, upsert(2L));
    assertThat(values(X, ReadView.LATEST)).containsExactly((Object) null);
    assertThat(values(X, at(before))).containsExactly(10L, 20L, null);
  }

  @Test
  void aCellIsConvertedToTheTypeThatIsAskedForOrRefused() {
    Column text = Column.dynamic(0, "A", "X", DataType.VARCHAR);
    commit(store, set(X, 1, 10L), set(text, 2, "20"));
    assertThat(values(X, ReadView.LATEST)).containsExactly(10L, 20L);
    assertThat(values(text, ReadView.LATEST)).containsExactly("10", "20");
    commit(store, set(text, 3, "many"));
    assertFails(SqlError.BAD_CAST, () -> values(X, ReadView.LATEST)).contains("A.X", "VARCHAR");
    Plan both =
        new Plan.Scan(table, List.of(table.columns().get(0), X), null, Plan.Direction.FORWARD);
    Plan others =
        new Plan.Filter(both, test(Operator.LESS, KEY, new Expr.Literal(3L, DataType.BIGINT)));
    assertThat(run(store, others, ReadView.LATEST)).containsExactly(row(1L, 10L), row(2L, 20L));
    assertFails(SqlError.BAD_CAST, () -> declareX(DataType.BIGINT));
    assertThat(store.table(T, ReadView.UNBOUNDED)).contains(table);
  }

  @Test
  void aDeclaredColumnTakesOverItsCellsForGood() {
    commit(store, set(X, 1, 10L));
    Snapshot before = store.snapshot();
    assertThat(values(X, at(before))).containsExactly(10L);
    Column declared = declareX(DataType.INTEGER);
    commit(store, set(X, 2, 20L));
    assertThat(values(declared, ReadView.LATEST)).containsExactly(10L, 20L);
    assertThat(values(declared, at(before))).containsExactly(10L);

    table = define(new Ddl.DropColumns(T, false, List.of(new Ddl.ColumnName("A", "X"))));
    assertThat(values(X, ReadView.LATEST)).containsExactly(null, null);
    commit(store, set(X, 1, 12L));
    assertFails(
        SqlError.COLUMN_EXISTS,
        () -> define(new AlterTable.RenameColumn(T, new Ddl.ColumnName("A", "N"), "X")));
  }

  @Test
  void declaringAColumnLosesNoConcurrentWrite() throws Exception {
    List<Write> writes =
        LongStream.range(0, 40).mapToObj(key -> set(X, key, key)).toList();
    commit(store, writes.get(0));
    Future<Long> writer = inBackground(
        () -> writes.stream().mapToLong(write -> commit(other, write)).sum());
    Column declared = declareX(DataType.BIGINT);
    result(writer);
    assertThat(values(declared, ReadView.LATEST))
        .isEqualTo(LongStream.range(0, 40).boxed().toList());
  }

  @Test
  void theCellsOfATableComeInOrderWithEveryVersion() {
    store.commit(new Commit(List.of(upsert(1L, 5L, "s"), set(X, 1, 10L)), 100));
    store.commit(new Commit(List.of(set(X, 1, 11L), upsert(2L)), 200));
    TableSchema cells = Cells.of(table);
    List<Column> columns = cells.columns().subList(0, 5);
    List<List<Object>> all = new ArrayList<>(List.of(
        row(1L, "A", "N", 100L, "5"),
        row(1L, "A", "X", 200L, "11"),
        row(1L, "A", "X", 100L, "10"),
        row(1L, "A", "_0", 200L, "x"),
        row(1L, "A", "_0", 100L, "x"),
        row(1L, "B", "S", 100L, "s"),
        row(2L, "A", "_0", 200L, "x")));
    Plan.Scan scan = new Plan.Scan(cells, columns, null, Plan.Direction.FORWARD);
    assertThat(run(store, scan, ReadView.LATEST)).isEqualTo(all);
    Expr narrow = test(
        Operator.AND,
        test(
            Operator.GREATER,
            new Expr.Field(2, DataType.VARCHAR),
            new Expr.Literal("N", DataType.VARCHAR)),
        test(
            Operator.LESS,
            new Expr.Field(3, DataType.BIGINT),
            new Expr.Literal(200L, DataType.BIGINT)));
    assertThat(run(store, scan.withKeyFilter(narrow), ReadView.LATEST))
        .containsExactly(all.get(2), all.get(4), all.get(5));
    Collections.reverse(all);
    assertThat(run(store, scan.withDirection(Plan.Direction.REVERSE), ReadView.LATEST))
        .isEqualTo(all);
  }
}
