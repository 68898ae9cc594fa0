package io.bennu.rpc;

import static io.bennu.api.catalog.CatalogObject.Kind.INDEX;
import static io.bennu.api.catalog.CatalogObject.Kind.SEQUENCE;
import static io.bennu.api.catalog.CatalogObject.Kind.VIEW;
import static io.bennu.rpc.Fixtures.assertFails;
import static io.bennu.rpc.Fixtures.commit;
import static io.bennu.rpc.Fixtures.inBackground;
import static io.bennu.rpc.Fixtures.result;
import static io.bennu.rpc.Fixtures.row;
import static io.bennu.rpc.Fixtures.run;
import static io.bennu.rpc.Statements.bigint;
import static io.bennu.rpc.Statements.columnName;
import static io.bennu.rpc.Statements.compare;
import static io.bennu.rpc.Statements.drop;
import static io.bennu.rpc.Statements.index;
import static io.bennu.rpc.Statements.name;
import static io.bennu.rpc.Statements.sequence;
import static io.bennu.rpc.Statements.view;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The part of {@link StoreContract} that is about objects and their DDL. */
abstract class CatalogContract extends StoreFixture {
  private CatalogObject make(Ddl ddl, CatalogObject.Kind kind, String name) {
    return Statements.create(store, ddl, kind, name);
  }

  @Test
  void sessionsDrawFromOneSequenceWithoutGapsOrRepeats() throws Exception {
    long id = make(
            sequence("Q", new SequenceDefinition(10L, 5L, null, null, false, 7L)), SEQUENCE, "Q")
        .id();
    List<Future<long[]>> draws = Stream.of(store, other)
        .map(session -> inBackground(
            () -> LongStream.range(0, 100).map(i -> session.nextValues(id, 1)).toArray()))
        .toList();
    assertThat(LongStream.concat(
                Arrays.stream(result(draws.get(0))), Arrays.stream(result(draws.get(1))))
            .sorted())
        .containsExactlyElementsOf(
            LongStream.range(0, 200).mapToObj(i -> 10 + 5 * i).toList());

    assertThat(store.nextValues(id, 1000)).isEqualTo(1010);
    assertThat(((Sequence) other.objects(SEQUENCE).get(0)).next()).isEqualTo(6010);
    define(drop(SEQUENCE, "Q"));
    assertFails(SqlError.STALE_SCHEMA, () -> other.nextValues(id, 1));
  }

  @Test
  void aDrawThatASequenceCannotGiveTakesNothing() {
    long id = make(
            sequence("Q", new SequenceDefinition(null, null, 1L, 3L, false, null)), SEQUENCE, "Q")
        .id();
    assertFails(SqlError.SEQUENCE_EXHAUSTED, () -> store.nextValues(id, 4))
        .contains("Q", "MAXVALUE");
    assertFails(SqlError.BAD_ARGUMENT, () -> store.nextValues(id, 0));
    assertThat(store.nextValues(id, 3)).isEqualTo(1);
    assertFails(SqlError.SEQUENCE_EXHAUSTED, () -> store.nextValues(id, 1));
  }

  @Test
  void aScanOrWriteThroughAChangedViewIsStale() {
    CatalogObject view = make(view("V", T), VIEW, "V");
    List<ObjectVersion> via = List.of(new ObjectVersion(view.id(), view.version()));
    Plan scan = new Plan.Scan(table, table.columns(), null, Plan.Direction.ANY, via);
    Write plain = upsert(1L, 2L, "x");
    Write write = new Write(
        table.id(), Write.ANY_VERSION, plain.kind(), plain.columnIds(), plain.rows(), null, via);
    commit(store, write);
    assertThat(run(store, scan, ReadView.LATEST)).hasSize(1);

    define(new Ddl.DropColumns(name("V"), false, List.of(columnName("S"))));
    assertThat(read()).containsExactly(row(1L, 2L, "x"));
    assertFails(SqlError.STALE_SCHEMA, () -> run(store, scan, ReadView.LATEST));
    assertFails(SqlError.STALE_SCHEMA, () -> commit(store, write));
  }

  @Test
  void anIndexIsReadOnlyWhileItIsActiveAndByReadsThatAreNewerThanIt() {
    commit(store, upsert(1L, 20L), upsert(2L, 10L));
    try (Snapshot older = store.snapshot()) {
      TableSchema storage = ((Index) make(index(T, "I", "N", false), INDEX, "I")).storage();
      assertThat(run(store, scan(storage), ReadView.LATEST))
          .containsExactly(row(10L, 2L), row(20L, 1L));
      assertFails(SqlError.STALE_SCHEMA, this::read);
      assertFails(SqlError.INDEX_TOO_NEW, () -> run(store, scan(storage), at(older)));
      assertFails(
          SqlError.NOT_WRITABLE,
          () -> commit(store, write(storage, Write.Kind.UPSERT, null, List.of(row(1L, 1L)))));

      define(new IndexDdl.Alter(T, "I", false, IndexDdl.Action.DISABLE));
      TableSchema disabled = other.indexes(table.id()).get(0).storage();
      assertFails(SqlError.STALE_SCHEMA, () -> run(store, scan(storage), ReadView.LATEST));
      assertFails(SqlError.STALE_SCHEMA, () -> run(store, scan(disabled), ReadView.LATEST));
    }
    commit(store, upsert(1L, 5L));
    define(new IndexDdl.Alter(T, "I", false, IndexDdl.Action.USABLE));
    assertThat(run(store, scan(other.indexes(table.id()).get(0).storage()), ReadView.LATEST))
        .containsExactly(row(5L, 1L), row(10L, 2L));
  }

  @Test
  void aStatementThatTheRowsRefuseChangesNothing() {
    commit(store, upsert(1L, 1L), upsert(2L, -1L));
    Constraint unique = new Constraint.Unique("", List.of(columnName("D")));
    Constraint positive = new Constraint.Condition("", compare("N", Operator.GREATER, 0));
    assertFails(
        SqlError.UNIQUE_VIOLATED,
        () -> define(
            new Ddl.AddColumns(T, false, List.of(bigint("D", 7L)), List.of(unique), null, null)));
    assertFails(
        SqlError.CHECK_VIOLATED,
        () -> define(new Ddl.AddColumns(
            T, false, List.of(bigint("D", null)), List.of(unique, positive), null, null)));
    assertFails(
        SqlError.NULL_NOT_ALLOWED,
        () -> define(new AlterTable.SetNotNull(T, columnName("S"), true)));

    assertThat(other.tables(ReadView.UNBOUNDED)).containsExactly(table);
    assertThat(other.objects(INDEX)).isEmpty();
    assertThat(other.indexes(table.id())).isEmpty();
    commit(store, upsert(3L, -3L));
  }

  @Test
  void truncateEmptiesATableAndItsIndexesAndKeepsThePast() {
    table = define(index(T, "I", "N", true));
    long written = commit(store, upsert(1L, 1L, "old"));
    TableSchema old = table;
    try (Snapshot earlier = store.snapshot()) {
      store.define(new Ddl.Truncate(T, true, false), written + 1);
      table = store.table(T, ReadView.UNBOUNDED).orElseThrow();
      assertThat(read()).isEmpty();
      assertThat(run(store, scan(store.indexes(table.id()).get(0).storage()), ReadView.LATEST))
          .isEmpty();
      assertThat(read(at(earlier))).containsExactly(row(1L, 1L, "old"));
      assertFails(
          SqlError.CONFLICT,
          () -> commit(store, write(table, Write.Kind.UPSERT, earlier, List.of(row(1L, 2L)))));
    }
    assertFails(
        SqlError.STALE_SCHEMA,
        () -> commit(store, write(old, Write.Kind.UPSERT, null, List.of(row(5L)))));
    commit(store, upsert(2L, 1L));
    assertFails(SqlError.UNIQUE_VIOLATED, () -> commit(store, upsert(3L, 1L)));

    TableSchema past = store.table(T, written + 1).orElseThrow();
    assertThat(run(store, scan(past), new ReadView(null, written + 1)))
        .containsExactly(row(1L, 1L, "old"));
  }

  @Test
  void aReadOfThePastSeesTheNamesOfItsTime() {
    long written = commit(store, upsert(1L, 1L, "x"));
    store.define(new AlterTable.RenameColumn(T, columnName("N"), "M"), written + 1);
    store.define(new AlterTable.Rename(T, name("U")), written + 1);
    store.define(creation(T, TableOptions.DEFAULT), written + 2);

    TableSchema renamed = other.table(name("U"), ReadView.UNBOUNDED).orElseThrow();
    assertThat(renamed.columns()).extracting(Column::name).containsExactly("K", "M", "S");
    assertThat(run(other, scan(renamed), ReadView.LATEST)).containsExactly(row(1L, 1L, "x"));
    assertThat(other.tables(written + 1)).containsExactly(table);
    assertThat(read(new ReadView(null, written + 1))).containsExactly(row(1L, 1L, "x"));
    assertThat(other.tables(ReadView.UNBOUNDED))
        .extracting(TableSchema::name)
        .containsExactly(T, name("U"));
  }
}
