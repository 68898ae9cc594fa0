package io.bennu.rpc;

import static io.bennu.api.catalog.CatalogObject.Kind.INDEX;
import static io.bennu.api.catalog.CatalogObject.Kind.SEQUENCE;
import static io.bennu.api.catalog.CatalogObject.Kind.VIEW;
import static io.bennu.api.type.DataType.BIGINT;
import static io.bennu.rpc.Fixtures.assertFails;
import static io.bennu.rpc.Fixtures.commit;
import static io.bennu.rpc.Fixtures.row;
import static io.bennu.rpc.Fixtures.run;
import static io.bennu.rpc.Statements.bigint;
import static io.bennu.rpc.Statements.columnName;
import static io.bennu.rpc.Statements.drop;
import static io.bennu.rpc.Statements.index;
import static io.bennu.rpc.Statements.name;
import static io.bennu.rpc.Statements.sequence;
import static io.bennu.rpc.Statements.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The part of {@link StoreContract} that keeps tenants apart, whatever their clients send. */
abstract class TenantContract extends CatalogContract {
  private static final TableName M = name("M");

  /** M (TENANT CHAR(4), K BIGINT, N BIGINT), as a session without a tenant sees it. */
  private TableSchema whole;

  private Store acme;
  private Store bolt;

  private void createTenants() {
    whole = define(new Ddl.CreateTable(
        M,
        false,
        List.of(
            column("", "TENANT", new DataType(TypeKind.CHAR, 4, 0)),
            bigint("K", null),
            bigint("N", null)),
        List.of(new Ddl.KeyDefinition("TENANT", false), new Ddl.KeyDefinition("K", false)),
        new TableOptions(3, "0", true, Retention.DEFAULT, true, false, false, Map.of()),
        List.of()));
    commit(
        store,
        write(
            whole,
            Write.Kind.UPSERT,
            null,
            List.of(row("acme", 1L, 10L), row("bolt", 1L, 77L), row("bolt", 2L, 78L))));
    acme = closeLater(sessions.connect("acme"));
    bolt = closeLater(sessions.connect("bolt"));
  }

  private static TableSchema seen(Store session, TableName table) {
    return session.table(table, ReadView.UNBOUNDED).orElseThrow();
  }

  @Test
  void aTenantScansOnlyItsRowsWhateverItsPlanClaims() {
    createTenants();
    assertThat(run(acme, scan(seen(acme, M)), ReadView.LATEST)).containsExactly(row(1L, 10L));

    TableSchema disguised =
        new SchemaBuilder(whole).options(TableOptions.DEFAULT).build();
    DataType tenantType = whole.columns().get(0).type();
    Expr always = test(
        Operator.OR,
        new Expr.Literal(true, DataType.BOOLEAN),
        test(Operator.IS_NOT_NULL, new Expr.Field(0, tenantType)));
    Expr theirs =
        test(Operator.EQUAL, new Expr.Field(-1, tenantType), new Expr.Literal("bolt", tenantType));
    Plan.Scan scan = (Plan.Scan) scan(disguised);
    for (ReadView view : List.of(
        ReadView.LATEST, new ReadView(null, Long.MAX_VALUE - 1), at(closeLater(acme.snapshot())))) {
      assertThat(run(acme, new Plan.Concat(List.of(scan, scan.withKeyFilter(always))), view))
          .containsExactly(row("acme", 1L, 10L), row("acme", 1L, 10L));
      if (checksPlans()) {
        assertThatThrownBy(() -> run(acme, scan.withKeyFilter(theirs), view))
            .hasMessageContaining("a field that its input lacks");
      } else {
        assertThat(run(acme, scan.withKeyFilter(theirs), view)).isEmpty();
      }
    }
    assertThat(acme.statistics(whole.id())).isEqualTo(new TableStatistics(1, Map.of()));
    assertThat(acme.estimateRows(whole.id())).isEqualTo(1);
  }

  @Test
  void aTenantWritesOnlyItsRows() {
    createTenants();
    assertFails(
        SqlError.BAD_ARGUMENT,
        () -> commit(acme, write(whole, Write.Kind.UPSERT, null, List.of(row("bolt", 1L, 0L)))));
    commit(
        acme,
        write(seen(acme, M), Write.Kind.DELETE, null, List.of(row(1L))),
        write(seen(acme, M), Write.Kind.INSERT, null, List.of(row(2L, 20L))));
    assertThat(run(store, scan(whole), ReadView.LATEST))
        .containsExactly(row("acme", 2L, 20L), row("bolt", 1L, 77L), row("bolt", 2L, 78L));
  }

  @Test
  void anIdThatTheTenantColumnWouldChangeReachesNoRows() {
    createTenants();
    for (String alias : List.of("bolt ", "bolted")) {
      Store session = closeLater(sessions.connect(alias));
      assertFails(
          SqlError.BAD_ARGUMENT, () -> run(session, scan(seen(session, M)), ReadView.LATEST));
    }
  }

  @Test
  void uniqueValuesAreUniqueForEachTenant() {
    createTenants();
    define(index(M, "U", "N", true));
    commit(acme, write(seen(acme, M), Write.Kind.UPSERT, null, List.of(row(2L, 77L))));
    assertFails(
            SqlError.UNIQUE_VIOLATED,
            () ->
                commit(acme, write(seen(acme, M), Write.Kind.UPSERT, null, List.of(row(3L, 77L)))))
        .doesNotContain("bolt");
    assertThat(run(acme, scan(acme.indexes(whole.id()).get(0).storage()), ReadView.LATEST))
        .containsExactly(row(10L, null, 1L), row(77L, null, 2L));
  }

  @Test
  void anotherTenantsObjectsAreLikeOnesThatNeverWere() {
    createTenants();
    Ddl.ColumnDefinition secret =
        new Ddl.ColumnDefinition(new Ddl.ColumnName("SECRET", "SECRET"), BIGINT, false, 4242L);
    CatalogObject view = Statements.create(bolt, view("SECRET", M, secret), VIEW, "SECRET");
    Index index = (Index)
        Statements.create(bolt, index(name("SECRET"), "SECRET_I", "N", false), INDEX, "SECRET_I");
    CatalogObject sequence =
        Statements.create(bolt, sequence("SECRET", SequenceDefinition.DEFAULT), SEQUENCE, "SECRET");
    assertThat(run(bolt, scan(index.storage()), ReadView.LATEST))
        .containsExactly(row(77L, 1L), row(78L, 2L));

    for (CatalogObject.Kind kind : CatalogObject.Kind.values()) {
      assertThat(acme.objects(kind)).isEmpty();
      assertThat(acme.tenantObjects(kind)).isEmpty();
      assertThat(store.objects(kind)).isEmpty();
    }
    assertThat(store.tenantObjects(SEQUENCE)).containsExactly(sequence);
    assertThat(acme.indexes(whole.id())).isEmpty();
    assertThat(acme.tables(ReadView.UNBOUNDED).toString()).doesNotContain("SECRET", "=4242");
    Plan.Scan own = (Plan.Scan) scan(seen(acme, M));
    String unknown =
        assertFails(SqlError.STALE_SCHEMA, () -> acme.estimateRows(1_000_000)).actual();
    List<Runnable> attempts = List.of(
        () -> run(acme, scan(index.storage()), ReadView.LATEST),
        () -> run(
            acme,
            new Plan.Scan(
                own.table(),
                List.of(),
                null,
                own.direction(),
                List.of(new ObjectVersion(view.id(), view.version() + 1))),
            ReadView.LATEST),
        () -> commit(acme, write(index.storage(), Write.Kind.DELETE, null, List.of(row(77L, 1L)))),
        () -> acme.nextValues(sequence.id(), 1),
        () -> acme.statistics(index.id()),
        () -> acme.indexes(index.id()),
        () -> acme.lockTable(index.id()),
        () -> acme.define(
            new ObjectDdl.CreateQueryView(
                name("Q"),
                false,
                false,
                "",
                "",
                List.of(),
                List.of(new QueryView.Dependency(view.id(), List.of()))),
            Commit.CLOCK));
    attempts.forEach(
        attempt -> assertFails(SqlError.STALE_SCHEMA, attempt::run).isEqualTo(unknown));
    assertFails(SqlError.UNKNOWN_TABLE, () -> acme.define(drop(VIEW, "SECRET"), Commit.CLOCK));
    assertFails(SqlError.UNKNOWN_INDEX, () -> acme.define(drop(INDEX, "SECRET_I"), Commit.CLOCK));
    assertThat(Statements.create(acme, view("SECRET", M), VIEW, "SECRET").tenant())
        .isEqualTo("acme");
  }

  @Test
  @Timeout(20)
  void aTenantsTableLockDoesNotHoldUpAnotherTenant() {
    createTenants();
    acme.lockTable(whole.id());
    bolt.lockTable(whole.id());
    commit(bolt, write(seen(bolt, M), Write.Kind.UPSERT, null, List.of(row(77L, 7L))));
    assertThat(run(bolt, scan(seen(bolt, M)), ReadView.LATEST)).contains(row(77L, 7L));
  }

  @Test
  void whatATenantsViewAddsToSharedRowsIsItsOwn() {
    createTenants();
    Column added = ((TableView) Statements.create(bolt, view("V", T, bigint("X", null)), VIEW, "V"))
        .columns()
        .get(0);
    Write write = write(seen(bolt, T), Write.Kind.UPSERT, null, List.of(row(1L, 2L, "s", 4242L)));
    commit(bolt, write);
    Plan scan = ((Plan.Scan) scan(seen(bolt, T))).withColumns(List.of(added));
    assertThat(run(bolt, scan, ReadView.LATEST)).containsExactly(row(4242L));

    assertThat(run(acme, scan(seen(acme, T)), ReadView.LATEST)).containsExactly(row(1L, 2L, "s"));
    assertThat(acme.statistics(table.id()).columns()).doesNotContainKey(added.id());
    assertFails(SqlError.STALE_SCHEMA, () -> run(acme, scan, ReadView.LATEST));
    assertFails(SqlError.STALE_SCHEMA, () -> commit(acme, write));
  }

  @Test
  void aTenantChangesNothingGlobal() {
    createTenants();
    define(view("G", M));
    define(index(M, "I", "N", false));
    define(sequence("Q", SequenceDefinition.DEFAULT));
    List<Ddl> statements = List.of(
        creation(name("NEW"), TableOptions.DEFAULT),
        new Ddl.DropTable(M, true, true),
        new Ddl.Truncate(M, true, false),
        new Ddl.Compact(M),
        new Ddl.AddColumns(M, false, List.of(bigint("X", null))),
        new Ddl.AddColumns(name("G"), false, List.of(bigint("X", null))),
        new Ddl.DropColumns(M, false, List.of(columnName("N")), true),
        new AlterTable.Rename(M, name("X")),
        new AlterTable.RenameColumn(M, columnName("N"), "X"),
        new AlterTable.SetNotNull(M, columnName("N"), true),
        new AlterTable.SetDefault(M, columnName("N"), "1"),
        new AlterTable.DropConstraint(M, true, "I"),
        new AlterTable.SetOptions(M, whole.version() + 1, whole.options()),
        index(M, "J", "N", true),
        index(name("G"), "J", "N", true),
        new IndexDdl.Alter(M, "I", false, IndexDdl.Action.DISABLE),
        new IndexDdl.Drop(M, "I", false),
        new ObjectDdl.CreateSchema(name("S"), false),
        new ObjectDdl.CreateQueryView(name("G"), false, true, "", "", List.of(), List.of()),
        drop(CatalogObject.Kind.SCHEMA, "S"),
        drop(VIEW, "G"),
        drop(INDEX, "I"),
        drop(SEQUENCE, "Q"));
    statements.forEach(
        ddl -> assertFails(SqlError.NOT_PERMITTED, () -> acme.define(ddl, Commit.CLOCK)));
  }
}
